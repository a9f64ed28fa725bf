// What carries one of a repository's own types from a call to its result. Any other member is external.

pub use Option::{None, Some};
pub use Result::{Err, Ok};

pub enum Option<T> { Some(T), None }
impl<T> Option<T> {
    const __try__: T;
    const __item__: T;
    fn unwrap(self) -> T; fn expect(self, why: _) -> T; fn unwrap_or(self, other: T) -> T;
    fn unwrap_or_else(self, other: _) -> T; fn unwrap_or_default(self) -> T;
    fn get_or_insert_with(self, make: _) -> T; fn get_or_insert(self, value: T) -> T; fn insert(self, value: T) -> T;
    fn as_ref(self) -> Self; fn as_mut(self) -> Self; fn as_deref(self) -> Self; fn as_deref_mut(self) -> Self;
    fn take(self) -> Self; fn replace(self, value: T) -> Self; fn clone(self) -> Self; fn cloned(self) -> Self;
    fn copied(self) -> Self; fn or(self, other: Self) -> Self; fn or_else(self, other: _) -> Self;
    fn filter(self, keep: fn(T)) -> Self; fn is_some_and(self, test: fn(T)); fn iter(self) -> Iterator<T>;
    fn map<U>(self, map: fn(T) -> U) -> Option<U>; fn and_then<U>(self, map: fn(T) -> Option<U>) -> Option<U>;
    fn map_or<U>(self, other: U, map: fn(T) -> U) -> U; fn map_or_else<U>(self, other: _, map: fn(T) -> U) -> U;
    fn ok_or<E>(self, error: E) -> Result<T, E>; fn ok_or_else<E>(self, error: fn() -> E) -> Result<T, E>;
    fn context(self, why: _) -> Result<T>; fn with_context(self, why: _) -> Result<T>;
}

pub enum Result<T, E> { Ok(T), Err(E) }
impl<T, E> Result<T, E> {
    const __try__: T;
    fn unwrap(self) -> T; fn expect(self, why: _) -> T; fn unwrap_or(self, other: T) -> T; fn unwrap_err(self) -> E;
    fn unwrap_or_else(self, other: fn(E)) -> T; fn unwrap_or_default(self) -> T; fn ok(self) -> Option<T>;
    fn err(self) -> Option<E>; fn as_ref(self) -> Self; fn as_mut(self) -> Self; fn or_else(self, other: fn(E)) -> Self;
    fn map<U>(self, map: fn(T) -> U) -> Result<U, E>; fn map_err<F>(self, map: fn(E) -> F) -> Result<T, F>;
    fn and_then<U>(self, map: fn(T) -> Result<U, E>) -> Result<U, E>;
    fn context(self, why: _) -> Result<T>; fn with_context(self, why: _) -> Result<T>;
}

pub enum Poll<T> { Ready(T), Pending }
impl<T> Poll<T> { fn map<U>(self, map: fn(T) -> U) -> Poll<U>; }
pub type Future<T> = T;

pub struct Box<T>;
impl<T> Box<T> { fn new(value: T) -> Self; fn pin(value: T) -> Self; fn as_ref(self) -> T; fn as_mut(self) -> T; }
impl<T> Deref for Box<T> { type Target = T; }
pub struct Arc<T>;
impl<T> Arc<T> { fn new(value: T) -> Self; fn clone(self) -> Self; fn as_ref(self) -> T; fn upgrade(self) -> Option<Self>; }
impl<T> Deref for Arc<T> { type Target = T; }
pub struct Pin<T>;
impl<T> Pin<T> { fn new(value: T) -> Self; fn as_mut(self) -> Self; fn as_ref(self) -> Self; fn get_mut(self) -> T; }
impl<T> Deref for Pin<T> { type Target = T; }
pub use Arc as Rc; pub use Arc as Weak; pub use Box as Cow; pub use Box as Lazy; pub use Box as LazyLock;
pub use Box as Ref; pub use Box as RefMut; pub use Box as MutexGuard; pub use Box as ManuallyDrop;

// Some locks give the guard itself, and some a result that holds it.
pub enum Locked<T> { Ok(T) }
impl<T> Locked<T> { const __try__: T; fn unwrap(self) -> T; fn expect(self, why: _) -> T; fn map_err(self, map: _) -> Self; }
impl<T> Deref for Locked<T> { type Target = T; }
pub struct Mutex<T>;
impl<T> Mutex<T> {
    fn new(value: T) -> Self; fn lock(self) -> Locked<T>; fn read(self) -> Locked<T>; fn write(self) -> Locked<T>;
    fn try_lock(self) -> Result<T>; fn borrow(self) -> T; fn borrow_mut(self) -> T;
}
pub use Mutex as RwLock; pub use Mutex as RefCell;

pub trait Iterator<T> {
    const __item__: T;
    fn next(self) -> Option<T>; fn peek(self) -> Option<T>; fn last(self) -> Option<T>; fn nth(self, n: _) -> Option<T>;
    fn find(self, test: fn(T)) -> Option<T>; fn find_map<U>(self, map: fn(T) -> Option<U>) -> Option<U>;
    fn any(self, test: fn(T)); fn all(self, test: fn(T)); fn position(self, test: fn(T)); fn for_each(self, visit: fn(T));
    fn map<U>(self, map: fn(T) -> U) -> Iterator<U>; fn filter_map<U>(self, map: fn(T) -> Option<U>) -> Iterator<U>;
    fn flat_map<U>(self, map: fn(T) -> Iterator<U>) -> Iterator<U>; fn fold<U>(self, start: U, step: fn(U, T)) -> U;
    fn filter(self, keep: fn(T)) -> Iterator<T>; fn take_while(self, keep: fn(T)) -> Iterator<T>;
    fn max_by_key(self, key: fn(T)) -> Option<T>; fn min_by_key(self, key: fn(T)) -> Option<T>;
    fn rev(self) -> Iterator<T>; fn skip(self, n: _) -> Iterator<T>; fn take(self, n: _) -> Iterator<T>;
    fn cloned(self) -> Iterator<T>; fn copied(self) -> Iterator<T>; fn peekable(self) -> Iterator<T>;
    fn chain(self, more: _) -> Iterator<T>; fn into_iter(self) -> Iterator<T>; fn enumerate(self) -> Iterator<(usize, T)>;
    fn zip<U>(self, other: Iterator<U>) -> Iterator<(T, U)>;
}
pub use Iterator as IntoIterator;

pub trait Vec<T> {
    const __item__: T;
    const __index__: T;
    fn iter(self) -> Iterator<T>; fn iter_mut(self) -> Iterator<T>; fn into_iter(self) -> Iterator<T>;
    fn drain(self, range: _) -> Iterator<T>; fn get(self, index: _) -> Option<T>; fn get_mut(self, index: _) -> Option<T>;
    fn first(self) -> Option<T>; fn last(self) -> Option<T>; fn last_mut(self) -> Option<T>; fn pop(self) -> Option<T>;
    fn front(self) -> Option<T>; fn back(self) -> Option<T>; fn pop_front(self) -> Option<T>; fn pop_back(self) -> Option<T>;
    fn remove(self, index: _) -> T; fn swap_remove(self, index: _) -> T; fn retain(self, keep: fn(T));
    fn sort_by_key(self, key: fn(T)); fn sort_by(self, order: fn(T, T)); fn clone(self) -> Vec<T>;
    fn to_vec(self) -> Vec<T>; fn as_slice(self) -> Vec<T>;
}
pub use Vec as VecDeque; pub use Vec as HashSet; pub use Vec as BTreeSet; pub use Vec as Slab;

pub trait Vacancy<V> { fn or_insert(self, value: V) -> V; fn or_insert_with(self, make: _) -> V; fn or_default(self) -> V; }
pub trait HashMap<K, V> {
    const __item__: (K, V);
    const __index__: V;
    fn get(self, key: _) -> Option<V>; fn get_mut(self, key: _) -> Option<V>; fn remove(self, key: _) -> Option<V>;
    fn entry(self, key: _) -> Vacancy<V>; fn keys(self) -> Iterator<K>; fn values(self) -> Iterator<V>;
    fn values_mut(self) -> Iterator<V>; fn iter(self) -> Iterator<(K, V)>; fn iter_mut(self) -> Iterator<(K, V)>;
    fn into_iter(self) -> Iterator<(K, V)>; fn retain(self, keep: fn(K, V));
}
pub use HashMap as BTreeMap; pub use HashMap as IndexMap;
