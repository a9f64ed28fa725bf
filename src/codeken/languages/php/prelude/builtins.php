<?php
// What carries one of a repository's own types from a call to its result.

/** @template V */
class __Array { /** @var V */ public $__item__; }

/** @template V
 * @param V[] $array
 * @return V */
function array_pop($array) {}
/** @template V
 * @param V[] $array
 * @return V */
function array_shift($array) {}
/** @template V
 * @param V[] $array
 * @return V */
function reset($array) {}
/** @template V
 * @param V[] $array
 * @return V */
function end($array) {}
/** @template V
 * @param V[] $array
 * @return V */
function current($array) {}
/** @template V
 * @param V[] $array
 * @return V[] */
function array_values($array) {}
/** @template V
 * @param V[] $array
 * @return V[] */
function array_reverse($array, ...$rest) {}
/** @template V
 * @param V[] $array
 * @return V[] */
function array_slice($array, ...$rest) {}
/** @template V
 * @param V[] $array
 * @return V[] */
function array_merge($array, ...$rest) {}
/** @template V
 * @param V[] $array
 * @param callable(V): bool $callback
 * @return V[] */
function array_filter($array, $callback = null, ...$rest) {}
/** @template V
 * @template R
 * @param callable(V): R $callback
 * @param V[] $array
 * @return R[] */
function array_map($callback, $array, ...$rest) {}
/** @template V
 * @param V[] $array
 * @param callable(V, V): int $callback */
function usort($array, $callback) {}
