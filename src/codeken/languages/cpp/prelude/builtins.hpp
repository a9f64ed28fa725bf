// What carries one of a repository's own types from a call to its result, and what tells overloads apart.
// A name that starts with $ is a primitive type, whose bases are the types that it converts to.

struct $double {}; struct $int : $double {}; struct $char : $int {}; struct $bool : $int {};
struct $text { $char operator[](int index); };
struct string {
    const char* c_str(); const char* data(); int size(); int length(); string substr(int from = 0, int count = 0);
    $char operator[](int index);
};

template <class T> struct unique_ptr { T* operator->(); T* get(); T* release(); };
template <class T> struct weak_ptr { unique_ptr<T> lock(); };
template <class T> struct optional { T* operator->(); T value(); T value_or(T other); };
template <class T> struct atomic { T load(int order = 0); T exchange(T value, int order = 0); };
template <class T> struct reference_wrapper { T get(); };
template <class T> using shared_ptr = unique_ptr<T>;
template <class F> using function = F;
template <class A, class B> struct pair { A first; B second; };

template <class T> struct $iterator { T* operator->(); };
template <class T> struct vector {
    T __item__;
    typedef $iterator<T> iterator; typedef $iterator<T> const_iterator; typedef $iterator<T> reverse_iterator;
    T operator[](int index); T at(int index); T front(); T back(); T top(); T* data(); T emplace_back(...); int size();
    $iterator<T> begin(); $iterator<T> end(); $iterator<T> rbegin(); $iterator<T> cbegin();
    $iterator<T> find(...); $iterator<T> lower_bound(...); $iterator<T> upper_bound(...); $iterator<T> erase(...);
};
template <class T> using array = vector<T>; template <class T> using deque = vector<T>;
template <class T> using list = vector<T>; template <class T> using span = vector<T>;
template <class T> using set = vector<T>; template <class T> using unordered_set = vector<T>;
template <class T> using queue = vector<T>; template <class T> using stack = vector<T>;
template <class T> using priority_queue = vector<T>; template <class T> using initializer_list = vector<T>;
template <class K, class V> struct map : vector<pair<K, V>> { V operator[](K key); V at(K key); };
template <class K, class V> using unordered_map = map<K, V>; template <class K, class V> using multimap = map<K, V>;

template <class T> T move(T value);
template <class T> T forward(T value);
template <class T> T min(T one, T other);
template <class T> T max(T one, T other);
template <class A, class B> pair<A, B> make_pair(A first, B second);
template <class T> unique_ptr<T> static_pointer_cast(...);
template <class T> unique_ptr<T> dynamic_pointer_cast(...);
