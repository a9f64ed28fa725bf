// What carries one of a repository's own types from a call to its result, and what tells overloads apart.
// The bases of a primitive type are the types that it converts to.

class Object { String ToString() {} bool Equals(params object[] any) {} int GetHashCode() {} Type GetType() {} object MemberwiseClone() {} static bool ReferenceEquals(object a, object b) {} }
[primitive] class Double {} [primitive] class Decimal {} [primitive] class Single : Double {}
[primitive] class Int64 : Single, Decimal {} [primitive] class UInt64 : Single, Decimal {}
[primitive] class IntPtr : Int64 { IntPtr Zero; } [primitive] class UIntPtr : UInt64 {}
[primitive] class Int32 : IntPtr {} [primitive] class UInt32 : Int64, UIntPtr {} [primitive] class Int16 : Int32 {}
[primitive] class UInt16 : Int32, UInt32 {} [primitive] class Byte : Int16, UInt16 {} [primitive] class SByte : Int16 {}
[primitive] class Char : UInt16 {} [primitive] class Boolean {}
class Enum {}
class Type { string Name; string FullName; }
class Exception { string Message; }
class String : IEnumerable<char> {
    string Empty; int Length; char this[int index] => 0;
    string Substring(params int[] any) {} string Trim(params char[] any) {} string Replace(object a, object b) {}
    string[] Split(params object[] any) {} static string Format(params object[] any) {} static string Join(params object[] any) {}
}
class Array<T> : IList<T> { int Length; }
class Pointer<T> { T __item__; T this[int index] => 0; }
class Span<T> { T __item__; T this[int index] => 0; int Length; } class ReadOnlySpan<T> : Span<T> {}

delegate void Action(); delegate void Action<A>(A a); delegate void Action<A, B>(A a, B b);
delegate void Action<A, B, C>(A a, B b, C c); delegate bool Predicate<A>(A a); delegate int Comparison<A>(A a, A b);
delegate R Func<R>(); delegate R Func<A, R>(A a); delegate R Func<A, B, R>(A a, B b); delegate R Func<A, B, C, R>(A a, B b, C c);

class Task { static Task<T> FromResult<T>(T value) {} static Task<T> Run<T>(Func<T> work) {} }
class Task<T> : Task { T Result; Task<T> ConfigureAwait(bool stay) {} Task<T> GetAwaiter() {} T GetResult() {} }
class ValueTask<T> : Task<T> {}
class Lazy<T> { T Value; } class Nullable<T> { T Value; } class ThreadLocal<T> { T Value; } class AsyncLocal<T> { T Value; }
class KeyValuePair<K, V> { K Key; V Value; }
class IEnumerator<T> { T Current; }
class IGrouping<K, T> : IEnumerable<T> { K Key; }

class IEnumerable<T> {
    T __item__; IEnumerator<T> GetEnumerator() {}
    IEnumerable<R> Select<R>(Func<T, R> map) {} IEnumerable<R> Select<R>(Func<T, int, R> map) {}
    IEnumerable<R> SelectMany<R>(Func<T, IEnumerable<R>> map) {} IEnumerable<IGrouping<K, T>> GroupBy<K>(Func<T, K> key) {}
    IEnumerable<T> Where(Func<T, bool> test) {} IEnumerable<R> OfType<R>() {} IEnumerable<R> Cast<R>() {}
    IEnumerable<T> OrderBy(Func<T, object> key) {} IEnumerable<T> OrderByDescending(Func<T, object> key) {}
    IEnumerable<T> ThenBy(Func<T, object> key) {} IEnumerable<T> Skip(int count) {} IEnumerable<T> Take(int count) {}
    IEnumerable<T> Distinct() {} IEnumerable<T> Reverse() {} IEnumerable<T> Concat(object more) {} IEnumerable<T> Except(object less) {}
    T First(Func<T, bool> test = null) {} T FirstOrDefault(Func<T, bool> test = null) {} T ElementAt(int index) {}
    T Single(Func<T, bool> test = null) {} T SingleOrDefault(Func<T, bool> test = null) {}
    T Last(Func<T, bool> test = null) {} T LastOrDefault(Func<T, bool> test = null) {}
    bool Any(Func<T, bool> test = null) {} bool All(Func<T, bool> test) {} void Sum(Func<T, object> amount = null) {}
    List<T> ToList() {} T[] ToArray() {} HashSet<T> ToHashSet() {} Dictionary<K, T> ToDictionary<K>(Func<T, K> key) {}
    Task<List<T>> ToListAsync(params object[] any) {} Task<T> FirstOrDefaultAsync(Func<T, bool> test = null) {}
}
class IAsyncEnumerable<T> : IEnumerable<T> {} class IQueryable<T> : IEnumerable<T> {} class DbSet<T> : IQueryable<T> {}
class IReadOnlyCollection<T> : IEnumerable<T> { int Count; } class ICollection<T> : IReadOnlyCollection<T> {}
class IReadOnlyList<T> : IReadOnlyCollection<T> { T this[int index] => 0; } class IList<T> : IReadOnlyList<T>, ICollection<T> {}
class List<T> : IList<T> { T Find(Predicate<T> test) {} void ForEach(Action<T> visit) {} void RemoveAll(Predicate<T> test) {} }
class ISet<T> : ICollection<T> {} class HashSet<T> : ISet<T> {} class ImmutableArray<T> : IList<T> {}
class Queue<T> : ICollection<T> { T Dequeue() {} T Peek() {} bool TryDequeue(out T item) {} } class ConcurrentQueue<T> : Queue<T> {}
class Stack<T> : ICollection<T> { T Pop() {} T Peek() {} bool TryPop(out T item) {} }
class IReadOnlyDictionary<K, V> : IReadOnlyCollection<KeyValuePair<K, V>> {
    V this[K key] => 0; ICollection<K> Keys; ICollection<V> Values; bool TryGetValue(K key, out V value) {}
}
class IDictionary<K, V> : IReadOnlyDictionary<K, V> {} class Dictionary<K, V> : IDictionary<K, V> {}
class ConcurrentDictionary<K, V> : IDictionary<K, V> { V GetOrAdd(K key, Func<K, V> make) {} bool TryRemove(K key, out V value) {} }
class IOptions<T> { T Value; }
class IServiceProvider { T GetService<T>() {} T GetRequiredService<T>() {} }
