// What carries one of a repository's own types from a call to its result, and what tells overloads apart.
// A name that starts with $ is a primitive type, whose bases are the types that it converts to.

class Object { String toString() {} boolean equals(Object other) {} int hashCode() {} Class getClass() {} Object clone() {} void wait() {} void notify() {} void notifyAll() {} }
class Number {} class Double extends Number {} class Float extends Number {} class Long extends Number {}
class Integer extends Number { static int parseInt(Object... any) {} } class Boolean {} class Character {}
class $double {} class $float extends $double {} class $long extends $float {}
class $int extends $long implements Integer {} class $short extends $int {} class $byte extends $short {}
class $char extends $int implements Character {} class $boolean implements Boolean {}

interface CharSequence { int length(); char charAt(int index); String toString(); }
interface Appendable {}
class String implements CharSequence {
    String substring(int... bounds) {} String trim() {} String strip() {} String replace(Object... any) {}
    String replaceAll(Object... any) {} String toLowerCase(Object... any) {} String toUpperCase(Object... any) {}
    String[] split(Object... any) {} char[] toCharArray() {} byte[] getBytes(Object... any) {}
    int indexOf(Object... any) {} int lastIndexOf(Object... any) {} boolean isEmpty() {}
    static String format(Object... any) {} static String valueOf(Object any) {} static String join(Object... any) {}
}
class StringBuilder implements CharSequence, Appendable { StringBuilder append(Object... any) {} }
class Class<T> { T cast(Object value) {} T newInstance() {} String getName() {} }
class Enum<E> { static E[] values() {} static E valueOf(String name) {} String name() {} int ordinal() {} }
class Array<T> { T __item__; int length; T[] clone() {} }

interface Runnable { void run(); }
interface Callable<T> { T call(); }
interface Supplier<T> { T get(); }
interface Consumer<T> { void accept(T value); }
interface BiConsumer<A, B> { void accept(A first, B second); }
interface Predicate<T> { boolean test(T value); }
interface Function<T, R> { R apply(T value); }
interface BiFunction<A, B, R> { R apply(A first, B second); }
interface UnaryOperator<T> { T apply(T value); }
interface Comparator<T> { int compare(T first, T second); }

class Iterator<T> { T next() {} }
class ListIterator<T> extends Iterator<T> { T previous() {} }
class Iterable<T> { T __item__; Iterator<T> iterator() {} void forEach(Consumer<T> visit) {} }
class Collection<T> extends Iterable<T> {
    int size() {} Stream<T> stream() {} Stream<T> parallelStream() {} boolean removeIf(Predicate<T> test) {}
    <A> A[] toArray(A[] into) {}
}
class List<T> extends Collection<T> {
    T get(int index) {} T remove(int index) {} T set(int index, T item) {} T getFirst() {} T getLast() {}
    List<T> subList(int from, int to) {} ListIterator<T> listIterator(int... from) {} void sort(Comparator<T> order) {}
    static <E> List<E> of(E... items) {} static <E> List<E> copyOf(Collection<E> items) {}
}
class ArrayList<T> extends List<T> { ArrayList(Collection<T>... items) {} }
class Set<T> extends Collection<T> { static <E> Set<E> of(E... items) {} }
class HashSet<T> extends Set<T> { HashSet(Collection<T>... items) {} }
class LinkedHashSet<T> extends HashSet<T> {} class TreeSet<T> extends Set<T> { T first() {} T last() {} }
class Queue<T> extends Collection<T> { T poll(Object... any) {} T peek() {} T remove() {} T take() {} }
class Deque<T> extends Queue<T> {
    T pop() {} T getFirst() {} T getLast() {} T peekFirst() {} T peekLast() {} T pollFirst() {} T pollLast() {}
    T removeFirst() {} T removeLast() {}
}
class ArrayDeque<T> extends Deque<T> {} class PriorityQueue<T> extends Queue<T> {} class BlockingQueue<T> extends Queue<T> {}
class LinkedList<T> extends List<T> implements Deque<T> {} class Stack<T> extends List<T> { T pop() {} T peek() {} }
class Entry<K, V> { K getKey() {} V getValue() {} }
class Map<K, V> {
    class Entry<A, B> { A getKey() {} B getValue() {} }
    V get(Object key) {} V remove(Object key) {} V put(K key, V value) {} V getOrDefault(Object key, V other) {}
    V computeIfAbsent(K key, Function<K, V> make) {} void forEach(BiConsumer<K, V> visit) {} int size() {}
    Set<K> keySet() {} Collection<V> values() {} Set<Entry<K, V>> entrySet() {}
}
class HashMap<K, V> extends Map<K, V> {} class LinkedHashMap<K, V> extends HashMap<K, V> {}
class TreeMap<K, V> extends Map<K, V> {} class IdentityHashMap<K, V> extends Map<K, V> {}
class ConcurrentMap<K, V> extends Map<K, V> {} class ConcurrentHashMap<K, V> extends ConcurrentMap<K, V> {}

class Optional<T> {
    static <E> Optional<E> of(E value) {} static <E> Optional<E> ofNullable(E value) {}
    T get() {} T orElse(T other) {} T orElseGet(Supplier<T> other) {} T orElseThrow(Object... any) {}
    <R> Optional<R> map(Function<T, R> map) {} <R> Optional<R> flatMap(Function<T, Optional<R>> map) {}
    Optional<T> filter(Predicate<T> test) {} void ifPresent(Consumer<T> visit) {}
}
class Stream<T> {
    static <E> Stream<E> of(E... items) {}
    <R> Stream<R> map(Function<T, R> map) {} <R> Stream<R> flatMap(Function<T, Stream<R>> map) {}
    Stream<T> filter(Predicate<T> test) {} Stream<T> peek(Consumer<T> visit) {} Stream<T> sorted(Comparator<T>... order) {}
    Stream<T> distinct() {} Stream<T> limit(long count) {} Stream<T> skip(long count) {} List<T> toList() {}
    Optional<T> findFirst() {} Optional<T> findAny() {} void forEach(Consumer<T> visit) {}
    boolean anyMatch(Predicate<T> test) {} boolean allMatch(Predicate<T> test) {} boolean noneMatch(Predicate<T> test) {}
    Object mapToInt(Function<T, Object> map) {} Object mapToLong(Function<T, Object> map) {}
}
class Future<T> { T get(Object... any) {} }
class CompletableFuture<T> extends Future<T> {
    T join() {} <R> CompletableFuture<R> thenApply(Function<T, R> map) {} Object thenAccept(Consumer<T> visit) {}
}
class ThreadLocal<T> { T get() {} } class AtomicReference<T> { T get() {} T getAndSet(T value) {} }
class WeakReference<T> { T get() {} } class SoftReference<T> { T get() {} }
class Arrays { static <T> List<T> asList(T... items) {} static <T> Stream<T> stream(T[] items) {} }
class Objects { static <T> T requireNonNull(T value, Object... message) {} }
class Collections {
    static <T> List<T> unmodifiableList(List<T> items) {} static <T> List<T> singletonList(T item) {}
}
