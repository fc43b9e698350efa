package uitest

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// dotMarks has the sign that SeesTabs expects for each colour of a tab's dot.
var dotMarks = map[theme.Color]string{theme.Accent: "*", theme.NeedsInput: "!"}

// tabStrips returns the strips in an object, from left to right.
func tabStrips(object fyne.CanvasObject) []*kit.TabStrip {
	if strip, isStrip := object.(*kit.TabStrip); isStrip {
		return []*kit.TabStrip{strip}
	}

	var strips []*kit.TabStrip
	if view, isView := object.(kit.View); isView {
		for _, child := range test.WidgetRenderer(view).Objects() {
			strips = append(strips, tabStrips(child)...)
		}
	}

	return strips
}

// SeesTabs waits for the tabs to read like "A, [B*] | [C?]". Each side's shown tab is in brackets. A label is followed
// by "?" for a preview, "*" for a live run, and "!" for one that needs the user.
func (u *User) SeesTabs(want string) {
	u.Helper()

	if !u.loop.Until(waitTimeout, func() bool { return u.describeTabs() == want }) {
		u.Fatalf("the tabs are %q, want %q", u.describeTabs(), want)
	}
}

func (u *User) describeTabs() string {
	var sides []string
	for _, strip := range tabStrips(u.Window.Content()) {
		tabs, selected := strip.Tabs()

		labels := make([]string, len(tabs))
		for i, tab := range tabs {
			labels[i] = tab.Label + dotMarks[tab.Dot]
			if tab.IsPreview {
				labels[i] += "?"
			}
			if i == selected {
				labels[i] = "[" + labels[i] + "]"
			}
		}

		sides = append(sides, strings.Join(labels, ", "))
	}

	return strings.Join(sides, " | ")
}

// findTab returns the strip of the first tab with a label, and a point near the tab's left edge.
func (u *User) findTab(label string) (*kit.TabStrip, fyne.PointEvent) {
	u.Helper()
	u.Settle()

	for _, strip := range tabStrips(u.Window.Content()) {
		tabs, _ := strip.Tabs()
		area := strip.TabArea(slices.IndexFunc(tabs, func(tab kit.StripTab) bool { return tab.Label == label }))

		if area.W > 0 {
			position := fyne.NewPos(area.X+4, area.H/2)
			origin := fyne.CurrentApp().Driver().AbsolutePositionForObject(strip)

			return strip, fyne.PointEvent{Position: position, AbsolutePosition: origin.Add(position)}
		}
	}

	u.Fatalf("no tab %q is in sight among %q", label, u.describeTabs())

	return nil, fyne.PointEvent{}
}

// ClicksTab clicks a tab with a button of the mouse.
func (u *User) ClicksTab(label string, button desktop.MouseButton) {
	u.Helper()

	strip, point := u.findTab(label)
	strip.MouseDown(&desktop.MouseEvent{PointEvent: point, Button: button})

	switch button {
	case desktop.MouseButtonPrimary:
		strip.Tapped(&point)
	case desktop.MouseButtonSecondary:
		strip.TappedSecondary(&point)
	}

	u.Settle()
}

// DragsTab drops a tab before another, on either side.
func (u *User) DragsTab(label, before string) {
	u.Helper()

	strip, start := u.findTab(label)
	_, end := u.findTab(before)

	strip.MouseDown(&desktop.MouseEvent{PointEvent: start, Button: desktop.MouseButtonPrimary})
	strip.Dragged(&fyne.DragEvent{PointEvent: end})
	strip.DragEnd()
	u.Settle()
}

// ClicksFirst clicks the first text on screen that equals the given one. The sidebar comes first, and then each side.
func (u *User) ClicksFirst(text string) {
	u.Helper()

	test.TapCanvas(u.Window.Canvas(), u.awaitFirst(text))
	u.Settle()
}

// RightClicksFirst opens the menu of the list's row that has the first such text.
func (u *User) RightClicksFirst(text string) {
	u.Helper()

	position := u.awaitFirst(text)
	driver := fyne.CurrentApp().Driver()

	for _, object := range test.LaidOutObjects(u.Window.Content()) {
		list, isList := object.(*kit.List)
		if !isList {
			continue
		}

		inList := position.Subtract(driver.AbsolutePositionForObject(list))
		if kit.Bounds(list.Size()).Contains(inList) {
			list.TappedSecondary(&fyne.PointEvent{Position: inList, AbsolutePosition: position})
			break
		}
	}

	u.Settle()
}

func (u *User) awaitFirst(text string) fyne.Position {
	u.Helper()

	var position fyne.Position
	u.WaitFor("“"+text+"”", func() bool {
		texts := visibleTexts(u.Window)
		i := slices.IndexFunc(texts, func(shown visibleText) bool { return shown.text == text })
		if i >= 0 {
			position = texts[i].position
		}

		return i >= 0
	})

	return position
}
