// What carries one of a repository's own types from a value to its elements.
package builtins

type Slice[T any] struct {
	__item__ T
}

type Map[K any, V any] struct {
	__key__  K
	__item__ V
}
