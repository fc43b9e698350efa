package sdkfix

// This file holds helpers, not a workaround. The SDK shares one event among all subscribers of a task, so
// the workarounds change only copies.

// editCopy returns a shallow copy of original with edit applied, or nil if original is nil.
func editCopy[T any](original *T, edit func(*T)) *T {
	if original == nil {
		return nil
	}

	changed := *original
	edit(&changed)
	return &changed
}

// mapSlice returns a new slice with convert applied to each item.
func mapSlice[T any](items []T, convert func(T) T) []T {
	converted := make([]T, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
