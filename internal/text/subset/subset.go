// Package subset picks items from a slice without changing it.
package subset

// Of returns the wanted items, or nil if there are none.
func Of[T any](items []T, wanted func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if wanted(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Prefer returns the wanted items, or all if none is wanted.
func Prefer[T any](items []T, wanted func(T) bool) []T {
	if kept := Of(items, wanted); kept != nil {
		return kept
	}
	return items
}
