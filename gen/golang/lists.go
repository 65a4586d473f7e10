package golang

import (
	"maps"
	"slices"
)

// only returns the text if it is wanted, and otherwise nothing.
func only(wanted bool, text string) string {
	if !wanted {
		return ""
	}
	return text
}

// written returns the text that write gives for each thing.
func written[T any](things []T, write func(T) string) []string {
	all := make([]string, len(things))
	for i, thing := range things {
		all[i] = write(thing)
	}
	return all
}

// filter returns the things to keep, in a new slice.
func filter[T any](things []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(things), func(thing T) bool { return !keep(thing) })
}

func groupBy[T any, K comparable](things []T, key func(T) K) map[K][]T {
	groups := map[K][]T{}
	for _, thing := range things {
		groups[key(thing)] = append(groups[key(thing)], thing)
	}
	return groups
}

// distinct keeps the first of each value.
func distinct(values []string) (kept []string) {
	for _, v := range values {
		if !slices.Contains(kept, v) {
			kept = append(kept, v)
		}
	}
	return kept
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
