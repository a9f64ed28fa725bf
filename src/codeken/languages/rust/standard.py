"""What the standard library puts in scope, and what it does not."""

from __future__ import annotations

import re

IN_SCOPE = frozenset(
    """
    AsMut AsRef AsyncFn AsyncFnMut AsyncFnOnce Box Clone Copy Default DoubleEndedIterator Drop Eq Err
    ExactSizeIterator Extend Fn FnMut FnOnce From FromIterator Future Into IntoFuture IntoIterator Iterator
    None Ok Option Ord PartialEq PartialOrd Result Self Send Sized Some String Sync ToOwned ToString TryFrom
    TryInto Unpin Vec _ align_of align_of_val drop self size_of size_of_val
    bool char f16 f32 f64 f128 i8 i16 i32 i64 i128 isize str u8 u16 u32 u64 u128 usize
    alloc core proc_macro std test
    """.split()  # noqa: SIM905
)
"""The preludes of all editions, the primitive types, and the crates that need no manifest."""
IMPORTED = frozenset(
    """
    Arc BTreeMap BTreeSet BinaryHeap Cell Cow Duration File HashMap HashSet Instant Mutex Path PathBuf
    PhantomData Pin Rc RefCell RwLock VecDeque cmp env fmt fs io iter mem process ptr thread
    """.split()  # noqa: SIM905
)
"""Well-known names that are not among those."""
MACROS = frozenset(
    """
    assert assert_eq assert_ne cfg concat dbg debug_assert debug_assert_eq debug_assert_ne env eprint eprintln
    file format format_args include line matches panic print println stringify todo unimplemented unreachable
    vec write writeln
    """.split()  # noqa: SIM905
)
TAKE_EXPRESSIONS = MACROS - {"cfg", "include", "stringify"}
"""The macros whose arguments are ordinary code."""

_DERIVE = r"(?:Clone|Copy|Debug|Default|Eq|Hash|Ord|PartialEq|PartialOrd|Deserialize|Serialize)\b"
ADDS_NO_MEMBERS = re.compile(
    r"#\[(?:(?:allow|cfg|deprecated|doc|must_use|non_exhaustive|repr|serde)\b"
    rf"|derive\((?:[\s,]*+{_DERIVE})*+[\s,]*+\))"
)
"""An attribute that gives a type only the members of well-known traits."""
