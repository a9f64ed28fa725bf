// Only what carries one of a repository's own types from a call to its result. Any other member is external.

interface Object {
  constructor; toString; toLocaleString; valueOf; hasOwnProperty; isPrototypeOf; propertyIsEnumerable;
  __proto__;
}
interface Function {
  bind(self?): this;
  bind(self, first, ...more): any;
  call; apply; name; length; prototype;
}
interface Number {}
interface String {
  split(...args): string[];
}

interface Iterable<T> {
  __item__: T;
}
interface Iterator<T> extends Iterable<T> {
  next(...args): { value: T; done: boolean };
}
type IterableIterator<T> = Iterator<T>;
type Generator<T> = Iterator<T>;
type AsyncIterable<T> = Iterable<T>;
type AsyncIterator<T> = Iterator<T>;
type AsyncIterableIterator<T> = Iterator<T>;
type AsyncGenerator<T> = Iterator<T>;

declare class Array<T> extends Iterable<T> {
  [index: number]: T;
  static isArray(value): value is any[];
  static from<U>(items: Iterable<U>): U[];
  static from<U, R>(items: Iterable<U>, map: (item: U, index: number) => R): R[];
  static of<U>(...items: U[]): U[];
  at(index): T;
  pop(): T;
  shift(): T;
  push(...items: T[]): number;
  unshift(...items: T[]): number;
  slice(...args): T[];
  splice(...args): T[];
  concat(...args): T[];
  fill(...args): T[];
  reverse(): T[];
  toReversed(): T[];
  join(...args): string;
  sort(compare?: (a: T, b: T) => any): T[];
  toSorted(compare?: (a: T, b: T) => any): T[];
  filter(keep: (item: T, index: number) => any, self?): T[];
  find(wanted: (item: T, index: number) => any, self?): T;
  findLast(wanted: (item: T, index: number) => any, self?): T;
  findIndex(wanted: (item: T, index: number) => any, self?): number;
  findLastIndex(wanted: (item: T, index: number) => any, self?): number;
  some(holds: (item: T, index: number) => any, self?): boolean;
  every(holds: (item: T, index: number) => any, self?): boolean;
  forEach(visit: (item: T, index: number) => any, self?): void;
  map<R>(map: (item: T, index: number) => R, self?): R[];
  flatMap<R>(map: (item: T, index: number) => R[] | R, self?): R[];
  reduce(step: (sum: T, item: T, index: number) => any): T;
  reduce<R>(step: (sum: R, item: T, index: number) => R, start: R): R;
  reduceRight<R>(step: (sum: R, item: T, index: number) => R, start?: R): R;
  values(): Iterator<T>;
  entries(): Iterator<[number, T]>;
}
type ReadonlyArray<T> = T[];
type ArrayLike<T> = T[];

declare class Set<T> extends Iterable<T> {
  constructor(items?: Iterable<T>);
  add(item: T): this;
  forEach(visit: (item: T) => any, self?): void;
  keys(): Iterator<T>;
  values(): Iterator<T>;
}
declare class WeakSet<T> extends Set<T> {}
type ReadonlySet<T> = Set<T>;

declare class Map<K, V> extends Iterable<[K, V]> {
  constructor(entries?: Iterable<[K, V]>);
  get(key): V;
  set(key: K, value: V): this;
  forEach(visit: (value: V, key: K) => any, self?): void;
  keys(): Iterator<K>;
  values(): Iterator<V>;
  entries(): Iterator<[K, V]>;
}
declare class WeakMap<K, V> extends Map<K, V> {}
type ReadonlyMap<K, V> = Map<K, V>;

declare class WeakRef<T> {
  constructor(target: T);
  deref(): T;
}

declare class Promise<T> {
  __awaited__: T;
  static resolve<U>(value?: Promise<U> | U): Promise<U>;
  static all<A, B>(values: [Promise<A> | A, Promise<B> | B]): Promise<[A, B]>;
  static all<U>(values: Iterable<Promise<U> | U>): Promise<U[]>;
  static race<U>(values: Iterable<Promise<U> | U>): Promise<U>;
  then<R>(done?: (value: T) => Promise<R> | R, failed?): Promise<R>;
  catch(failed?): Promise<T>;
  finally(settled?): Promise<T>;
}
type PromiseLike<T> = Promise<T>;

declare const Object: {
  freeze<T>(value: T): T;
  seal<T>(value: T): T;
  assign<T, U>(target: T, source?: U, ...more): T & U;
  values<V>(table: Record<string, V>): V[];
  entries<V>(table: Record<string, V>): [string, V][];
  keys(table): string[];
};
declare const React: typeof import("react");
declare function structuredClone<T>(value: T, options?): T;

interface Record<K, V> {
  [key: string]: V;
}
// `& any` says that a type has these members, but is not bound to have them all.
type Partial<T> = T & any;
type Pick<T, K> = T & any;
type Omit<T, K> = T & any;
type Required<T> = T;
type Readonly<T> = T;
type NonNullable<T> = T;
type NoInfer<T> = T;
type Exclude<T, U> = T;
type Extract<T, U> = T;
