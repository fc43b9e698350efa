package kit_test

import (
	"fmt"
	"slices"
	"testing"

	"fyne.io/fyne/v2"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

func newButton(label string) *kit.Button { return kit.NewButton(kit.Secondary, label, func() {}) }

func TestAScrollStopsAtItsEndsAndPassesOnTheWheelIfItCannotMove(t *testing.T) {
	inner := kit.NewScroll(body("inner")).WithMaxHeight(100)
	last := block(0, 2000)
	outer := kit.NewScroll(kit.Column(0, inner, last))
	s := show(t, outer)

	inner.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.NewDelta(0, -99_999)})
	if r := s.areaOf(last); r.Y+r.H != 800 {
		t.Errorf("the content ends at %v", r.Y+r.H)
	}

	outer.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.NewDelta(0, 99_999)})
	if top := s.areaOf(inner).Y; top != 0 {
		t.Errorf("the content starts at %v", top)
	}
}

func TestAScrollRevealsAViewThatWasNeverDrawn(t *testing.T) {
	target := body("target")
	scroll := kit.NewScroll(kit.Column(0, paragraphs(300), kit.Row(0, target), paragraphs(300)))
	s := show(t, scroll)
	s.DoesNotSee("target")

	scroll.Reveal(target)
	if r := s.areaOf(target); !s.isOnScreen(r) {
		t.Errorf("it is at %v", r)
	}
}

func TestTabVisitsFarControlsInOrderAndScrollsToEach(t *testing.T) {
	for name, column := range map[string]*kit.Box{"column": kit.Column(0), "stack": kit.Stack(0)} {
		var buttons []*kit.Button
		for i := range 4 {
			buttons = append(buttons, newButton(fmt.Sprint("button ", i)))
			column.Add(kit.Row(0, buttons[i], kit.Hidden(newButton("hidden"))), paragraphs(100))
		}
		s := show(t, kit.NewScroll(column))

		expectFocus := func(button *kit.Button) {
			s.Settle()
			if s.Window.Canvas().Focused() != button || !s.isOnScreen(s.areaOf(button)) {
				t.Fatalf("%s: %s is not focused and in sight", name, button.AccessibilityLabel())
			}
		}

		for _, button := range buttons {
			s.Window.Canvas().FocusNext()
			expectFocus(button)
		}
		for _, button := range slices.Backward(buttons[:3]) {
			s.Window.Canvas().FocusPrevious()
			expectFocus(button)
		}
	}
}

func TestTabStopsAtATextOnlyIfItHasALink(t *testing.T) {
	isOpened := false
	link := new(kit.RichText).Link("link", theme.Body, func() { isOpened = true }).View()
	s := show(t, kit.Column(0, body("plain"), link))

	s.Window.Canvas().FocusNext()
	s.key(fyne.KeyReturn)
	if !isOpened {
		t.Error("Tab and Enter did not open the link")
	}
}

func TestTheKeysMoveAListsSelectionWithinItsRowsAndKeepItInSight(t *testing.T) {
	list := kit.NewList(func(p *kit.Pen, i int, r kit.Rect) { p.Text(r, fmt.Sprintf("row %d.", i), theme.Body) })
	var picked []int
	list.OnPicked = func(index int) { picked = append(picked, index) }
	list.SetCount(1000)
	s := show(t, list)

	s.Clicks("row 2.")
	for _, key := range []fyne.KeyName{fyne.KeyDown, fyne.KeyEnd, fyne.KeyUp} {
		s.key(key)
	}
	if !slices.Equal(picked, []int{2, 3, 999, 998}) || !s.isOnScreen(s.areaOfText("row 998.")) {
		t.Errorf("picked %v", picked)
	}

	s.key(fyne.KeyHome)
	s.key(fyne.KeyUp)
	if list.Selected() != 0 {
		t.Errorf("row %d is selected", list.Selected())
	}
}

func TestAPopupStaysInTheWindowAndGivesTheFocusBack(t *testing.T) {
	anchor := newButton("anchor")
	s := show(t, kit.Column(0, kit.Spacer(), kit.Row(0, kit.Spacer(), anchor)))
	kit.Focus(anchor)

	inside := newButton("inside")
	kit.ShowPopupBelow(anchor, kit.Column(0, inside, block(0, 200)), 300)
	if r := s.areaOf(inside); !s.isOnScreen(r) || s.Window.Canvas().Focused() != inside {
		t.Errorf("its button is at %v, and %T has the focus", r, s.Window.Canvas().Focused())
	}

	s.key(fyne.KeyEscape)
	s.DoesNotSee("inside")
	if s.Window.Canvas().Focused() != anchor {
		t.Errorf("%T has the focus", s.Window.Canvas().Focused())
	}
}

func TestAClickOutsideClosesADialogUnlessItWouldLoseWork(t *testing.T) {
	s := show(t, kit.Column(0))
	hasWork := true
	dialog := kit.ShowDialog(kit.Column(0, body("dialog")), 300)
	dialog.HasUnsavedWork = func() bool { return hasWork }
	outside := &fyne.PointEvent{Position: fyne.NewPos(5, 5)}

	dialog.Tapped(outside)
	s.Sees("dialog")

	hasWork = false
	dialog.Tapped(outside)
	s.DoesNotSee("dialog")
}

func TestAMenuRunsTheItemChosenWithTheKeys(t *testing.T) {
	s := show(t, kit.Column(0))
	chosen := ""
	item := func(label string) kit.MenuItem { return kit.MenuItem{Label: label, Action: func() { chosen = label }} }

	kit.ShowMenuAt(fyne.NewPos(10, 10), item("Alpha"), item("Beta"), item("Gamma"))
	s.key(fyne.KeyEnd)
	s.key(fyne.KeyUp)
	s.key(fyne.KeyReturn)

	s.DoesNotSee("Alpha")
	if chosen != "Beta" {
		t.Errorf("chose %q", chosen)
	}
}
