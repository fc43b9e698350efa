package kit

import (
	"fyne.io/fyne/v2"

	"a2adesk/ui/desktop/theme"
)

// Feed is a scrolling column that may grow at either end. It follows its tail while the user is at the bottom.
// Otherwise it keeps what is in sight where it is, whatever comes or goes above and below.
type Feed struct {
	Base
	// OnDrawn is called after each draw, and says which ends are within a screen of what is in sight.
	OnDrawn func(nearTop, nearBottom bool)
	// OnPicked is called with the item under a click that no control has used.
	OnPicked func(item View)

	column *Box
	scroll *Scroll
	// toEnd lies over the bottom edge while the tail is out of sight.
	toEnd View

	following bool
	// anchor is the first item in sight, and anchorTop is where it was in the column at the last draw.
	anchor    View
	anchorTop float32
	// wanted is an item to scroll to the top at the next draw.
	wanted View
	// ceiling is an item whose top stays in sight while the feed follows its tail, or nil.
	ceiling View
}

// NewFeed makes a feed of a column's views. ToEnd is shown while the user is away from the bottom.
func NewFeed(column *Box, toEnd View) *Feed {
	f := &Feed{column: column, scroll: NewScroll(column), toEnd: toEnd, following: true}
	f.scroll.bar.onScrolled = func() {
		f.ceiling = nil
		update(&f.following, f.isAtBottom())
	}
	f.scroll.onTapped = f.pickAt
	f.Init(f)

	return f
}

// FollowTail scrolls to the end, and stays there until the user scrolls away.
func (f *Feed) FollowTail() {
	f.wanted = nil
	f.ceiling = nil
	update(&f.following, true)
}

// KeepStartOf stops the feed from following its tail beyond the top of an item, so that one which is taller than the
// feed is read from its start. That lasts until the user scrolls. The item may be nil.
func (f *Feed) KeepStartOf(item View) { update(&f.ceiling, item) }

// HoldPlace keeps what is in sight still through the next change, even at the bottom. Call it with that change.
func (f *Feed) HoldPlace() { update(&f.following, false) }

// StartAt scrolls an item to the top, or as near to it as the items below allow.
func (f *Feed) StartAt(item View) {
	f.wanted = item
	f.following = false
	invalidate()
}

func (f *Feed) isAtBottom() bool { return f.scroll.bar.offset >= f.scroll.bar.maxOffset()-1 }

// eachItem visits the items with their places in the column.
func (f *Feed) eachItem(visit func(View, Rect)) {
	f.column.layOut(fyne.NewSize(f.Size().Width, 0), visit)
}

// Draw implements View.
func (f *Feed) Draw(p *Pen, size fyne.Size) {
	f.keepPlace(size)
	p.Child(f.scroll, Bounds(size))

	if !f.following {
		width := f.toEnd.Width()
		height := f.toEnd.HeightFor(width)
		p.Child(f.toEnd, Rect{(size.Width - width) / 2, size.Height - height - theme.Spacing, width, height})
	}

	if bar := f.scroll.bar; f.OnDrawn != nil {
		f.OnDrawn(bar.offset < bar.viewHeight, bar.maxOffset()-bar.offset < bar.viewHeight)
	}
}

// keepPlace sets the scroll's offset for the column as it is now.
func (f *Feed) keepPlace(size fyne.Size) {
	bar := f.scroll.bar
	height := float64(f.column.HeightFor(size.Width))

	if f.following {
		bar.offset = height
		f.eachItem(func(item View, r Rect) {
			if item == f.ceiling {
				bar.offset = float64(r.Y)
			}
		})
		bar.setSizes(height, size)
	} else {
		f.moveWithAnchor()
		bar.setSizes(height, size)
		f.following = f.isAtBottom()
	}

	f.anchor = nil
	f.eachItem(func(item View, r Rect) {
		if f.anchor == nil && float64(r.Y+r.H) > bar.offset {
			f.anchor = item
			f.anchorTop = r.Y
		}
	})
}

func (f *Feed) moveWithAnchor() {
	bar := f.scroll.bar

	f.eachItem(func(item View, r Rect) {
		switch {
		case item == f.wanted:
			bar.offset = float64(r.Y)
		case item == f.anchor && f.wanted == nil:
			bar.offset = max(bar.offset+float64(r.Y-f.anchorTop), 0)
		}
	})

	f.wanted = nil
}

// pickAt takes a distance from the top of the column.
func (f *Feed) pickAt(y float32) {
	var picked View
	f.eachItem(func(item View, r Rect) {
		if y >= r.Y && y < r.Y+r.H {
			picked = item
		}
	})

	if picked != nil && f.OnPicked != nil {
		f.OnPicked(picked)
	}
}

// IsNearSight reports whether any part of an item is within two screens of what is in sight.
func (f *Feed) IsNearSight(wanted View) bool {
	bar := f.scroll.bar
	top := float32(bar.offset - 2*bar.viewHeight)
	bottom := float32(bar.offset + 3*bar.viewHeight)

	isNear := false
	f.eachItem(func(item View, r Rect) {
		isNear = isNear || (item == wanted && r.Y+r.H >= top && r.Y <= bottom)
	})

	return isNear
}
