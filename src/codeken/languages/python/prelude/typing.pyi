from builtins import AsyncGenerator, AsyncIterable, AsyncIterator, Awaitable, Generator, Iterable, Iterator
from builtins import ContextManager, ContextManager as AsyncContextManager
from builtins import Iterable as Collection, Iterable as Reversible, Iterable as KeysView, Iterable as ValuesView
from builtins import Mapping, Mapping as MutableMapping, Sequence
from builtins import dict as Dict, frozenset as FrozenSet, list as List, list as MutableSequence, tuple as Tuple
from builtins import set as AbstractSet, set as MutableSet, set as Set
from collections import Counter, OrderedDict, defaultdict as DefaultDict, deque as Deque

class Coroutine[Y, S, R](Awaitable[R]): ...

class NamedTuple(tuple):
    def _replace(self, **changes) -> Self: ...
