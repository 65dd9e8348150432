// Package list picks from slices and converts them. Unlike package slices, it never alters the one that it is given.
package list

import (
	"cmp"
	"slices"
)

// Where returns the items that satisfy keep, or nil.
func Where[T any](items []T, keep func(T) bool) []T {
	kept, _ := Split(items, keep)
	return kept
}

// Split returns the items that satisfy a condition, and the others.
func Split[T any](items []T, holds func(T) bool) (yes, no []T) {
	for _, item := range items {
		if holds(item) {
			yes = append(yes, item)
		} else {
			no = append(no, item)
		}
	}
	return yes, no
}

// Without returns the items that are not among the others.
func Without[T comparable](items, others []T) []T {
	return Where(items, func(item T) bool { return !slices.Contains(others, item) })
}

// Find points to the first item that matches, or is nil.
func Find[T any](items []T, matches func(T) bool) *T {
	if at := slices.IndexFunc(items, matches); at >= 0 {
		return &items[at]
	}
	return nil
}

// All reports whether no item fails a condition.
func All[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

// Map converts each item. The result is never nil, so JSON shows it as a list.
func Map[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// FlatMap joins what each item gives. The result is nil if none gives anything.
func FlatMap[T, U any](items []T, expand func(T) []U) []U {
	return slices.Concat(Map(items, expand)...)
}

// Unique returns the items in order, each once.
func Unique[T cmp.Ordered](items []T) []T { return slices.Compact(slices.Sorted(slices.Values(items))) }
