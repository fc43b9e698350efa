// Package tabset is the model of the window's tabs: their order, their sides, and which are shown.
// It knows nothing of what a tab holds.
package tabset

import "slices"

// Side is one half of a split window. Without a split, every tab is on the left.
type Side int

// The sides.
const (
	Left Side = iota
	Right
)

// Other returns the opposite side.
func (s Side) Other() Side { return Right - s }

// Set holds tabs, for which the zero value of T means none. Its own zero value is empty and ready to use.
//
// Each side shows the tab of its own that was used last, and the one used last of all has the focus.
// A side has at most one preview, which is a tab that the next preview replaces.
type Set[T comparable] struct {
	sides [2][]T
	// recent has every tab, the last used first.
	recent   []T
	previews []T
}

// On returns the tabs of a side, in order.
func (s *Set[T]) On(side Side) []T { return slices.Clone(s.sides[side]) }

// All returns every tab, from left to right.
func (s *Set[T]) All() []T { return slices.Concat(s.sides[Left], s.sides[Right]) }

// IsSplit reports whether both sides have tabs.
func (s *Set[T]) IsSplit() bool { return len(s.sides[Right]) > 0 }

// Locate returns a tab's side and its index there, which is -1 if the tab is not in the set.
func (s *Set[T]) Locate(tab T) (side Side, index int) {
	if onRight := slices.Index(s.sides[Right], tab); onRight >= 0 {
		return Right, onRight
	}

	return Left, slices.Index(s.sides[Left], tab)
}

// Find returns the tab that was used last, of those that match.
func (s *Set[T]) Find(matches func(T) bool) (tab T) {
	if index := slices.IndexFunc(s.recent, matches); index >= 0 {
		return s.recent[index]
	}

	return tab
}

// Current returns the tab that has the focus.
func (s *Set[T]) Current() T { return s.Find(func(T) bool { return true }) }

// Focus returns the side of the current tab.
func (s *Set[T]) Focus() Side {
	side, _ := s.Locate(s.Current())

	return side
}

// Shown returns the tab that a side shows.
func (s *Set[T]) Shown(side Side) T {
	return s.Find(func(tab T) bool { return slices.Contains(s.sides[side], tab) })
}

// IsPreview reports whether a tab would be replaced by the next preview on its side.
func (s *Set[T]) IsPreview(tab T) bool { return slices.Contains(s.previews, tab) }

// Preview returns a side's preview.
func (s *Set[T]) Preview(side Side) T {
	return s.Find(func(tab T) bool { return s.IsPreview(tab) && slices.Contains(s.sides[side], tab) })
}

// Keep makes a preview an ordinary tab.
func (s *Set[T]) Keep(tab T) { s.previews = without(s.previews, tab) }

// Show makes a tab the current one. It ignores one that is not in the set.
func (s *Set[T]) Show(tab T) {
	if slices.Contains(s.recent, tab) {
		s.recent = slices.Insert(without(s.recent, tab), 0, tab)
	}
}

// Open adds a tab after the one that a side shows, and makes it the current one.
func (s *Set[T]) Open(tab T, side Side) {
	s.Put(tab, side, slices.Index(s.sides[side], s.Shown(side))+1)
}

// OpenPreview is like Open, but the tab is a preview. It takes the place of the side's preview, which is returned.
func (s *Set[T]) OpenPreview(tab T, side Side) (replaced T) {
	replaced = s.Preview(side)

	if index := slices.Index(s.sides[side], replaced); index >= 0 {
		s.Put(tab, side, index)
		s.remove(replaced)
	} else {
		s.Open(tab, side)
	}

	// The tab is on the left after all if that side was empty, and then it is the only one.
	s.previews = append(s.previews, tab)

	return replaced
}

// Put adds or moves a tab, keeps it, and makes it the current one. The index is the one that it gets, or the
// nearest that there is.
func (s *Set[T]) Put(tab T, side Side, index int) {
	s.remove(tab)

	index = min(max(index, 0), len(s.sides[side]))
	s.sides[side] = slices.Insert(s.sides[side], index, tab)
	s.recent = slices.Insert(s.recent, 0, tab)
	s.closeEmptySide()
}

// Close removes a tab. The focus stays on its side, unless that has no tabs left, which ends the split.
func (s *Set[T]) Close(tab T) {
	focus := s.Focus()

	s.remove(tab)
	s.Show(s.Shown(focus))
	s.closeEmptySide()
}

// Join ends the split, and keeps every tab.
func (s *Set[T]) Join() {
	s.Keep(s.Preview(Right))
	s.sides = [2][]T{Left: s.All()}
}

// Beside returns the tab that is some steps to the right of the current one. It crosses the split, and wraps around.
func (s *Set[T]) Beside(steps int) (tab T) {
	all := s.All()
	if len(all) == 0 {
		return tab
	}

	index := (slices.Index(all, s.Current()) + steps) % len(all)

	return all[(index+len(all))%len(all)]
}

func (s *Set[T]) remove(tab T) {
	s.sides[Left] = without(s.sides[Left], tab)
	s.sides[Right] = without(s.sides[Right], tab)
	s.recent = without(s.recent, tab)
	s.Keep(tab)
}

func (s *Set[T]) closeEmptySide() {
	if len(s.sides[Left]) == 0 {
		s.sides = [2][]T{Left: s.sides[Right]}
	}
}

func without[T comparable](tabs []T, tab T) []T {
	return slices.DeleteFunc(tabs, func(other T) bool { return other == tab })
}
