package kit

import (
	"bytes"
	"math"
	"time"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"a2adesk/ui/desktop/loop"
)

const (
	doubleClickInterval = 400 * time.Millisecond

	// While a drag is within edgeZone of a Scroll's edge or past it, the Scroll moves every edgeScrollInterval.
	edgeZone           = 12
	edgeScrollInterval = 30 * time.Millisecond
)

// selecting is the state of the pointer as it makes a selection.
var selecting struct {
	isPressed bool
	pointer   fyne.Position
	scrolling loop.Timer
	catcher   *dragCatcher

	lastClick     point
	lastClickTime time.Time
	clickCount    int
}

// pressText starts a selection. Shift extends the last one, a second click selects a word, and a third a passage.
func pressText(view selectable, event *desktop.MouseEvent) {
	at, _ := view.hitTest(event.Position)
	startSelecting(selectionAreaOf(view), point{view: view, place: at}, event)
}

// MouseDown starts a selection from the space between the texts.
func (s *Scroll) MouseDown(event *desktop.MouseEvent) {
	startSelecting(s, nearestPoint(s, event.Position), event)
}

// MouseUp implements desktop.Mouseable.
func (s *Scroll) MouseUp(*desktop.MouseEvent) { endSelecting() }

func startSelecting(area View, at point, event *desktop.MouseEvent) {
	if event.Button != desktop.MouseButtonPrimary {
		return
	}

	if at != selecting.lastClick || time.Since(selecting.lastClickTime) > doubleClickInterval {
		selecting.clickCount = 0
	}
	selecting.clickCount++
	selecting.lastClick = at
	selecting.lastClickTime = time.Now()

	canExtend := area == selection.area && selection.anchor.view != nil
	switch {
	case event.Modifier&fyne.KeyModifierShift != 0 && canExtend:
		setSelection(area, selection.anchor, at)
	case selecting.clickCount > 1 && at.view != nil:
		selectAround(area, at, selecting.clickCount == 2)
	default:
		setSelection(area, at, at)
	}

	selecting.isPressed = at.view != nil
	Redraw() // The dragCatcher must be there before the pointer moves.
}

// selectAround selects the word at a point, or else its line as it was written.
func selectAround(area View, at point, onlyWord bool) {
	isInside := func(r rune) bool { return r != '\n' }
	if onlyWord {
		isInside = isWordRune
	}

	at.view.eachPassage(func(index int, ps *passage, _ string) bool {
		if index == at.passage {
			start := at
			start.offset = len(bytes.TrimRightFunc(ps.text[:at.offset], isInside))
			end := at
			end.offset = len(ps.text) - len(bytes.TrimLeftFunc(ps.text[at.offset:], isInside))
			setSelection(area, start, end)
		}
		return index < at.passage
	})
}

func isWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '-' || r == '_'
}

// dragSelection extends the selection to a position in the window. Near an edge of its Scroll, it also scrolls,
// and goes on doing so while the pointer rests.
func dragSelection(pointer fyne.Position) {
	if !selecting.isPressed {
		return
	}
	selecting.pointer = pointer

	area := selection.area
	inWindow := areaInWindow(area)
	position := pointer.SubtractXY(inWindow.X, inWindow.Y)
	position.Y = clamp(position.Y, 0, inWindow.H)

	if at := nearestPoint(area, position); at.view != nil {
		setSelection(area, selection.anchor, at)
	}

	if _, isScroll := area.(*Scroll); isScroll && !selecting.scrolling.IsPending() {
		selecting.scrolling.Start(edgeScrollInterval, scrollAtEdge)
	}
}

// scrollAtEdge scrolls by the pointer's distance into or past the edge zone.
func scrollAtEdge() {
	scroll, isScroll := selection.area.(*Scroll)
	if !isScroll {
		return
	}

	inner := areaInWindow(scroll).Inset(0, edgeZone)
	distance := selecting.pointer.Y - clamp(selecting.pointer.Y, inner.Y, inner.Y+inner.H)
	offset := clamp(scroll.bar.offset+float64(distance), 0, scroll.bar.maxOffset())
	if offset == scroll.bar.offset {
		return
	}

	scroll.bar.scrollTo(offset)
	Redraw()
	dragSelection(selecting.pointer)
}

func endSelecting() {
	selecting.scrolling.Stop()
	update(&selecting.isPressed, false)
}

// nearestPoint returns the point nearest to a position in a view, among the texts that are on screen.
// A text at the position's height is nearer than any above or below it.
func nearestPoint(root View, position fyne.Position) point {
	const verticalWeight = 10_000

	var nearest selectable
	var inNearest fyne.Position
	least := math.Inf(1)

	var walk func(View, fyne.Position)
	walk = func(view View, at fyne.Position) {
		text, isText := view.base().self.(selectable)
		if !isText {
			for _, child := range drawnChildrenOf(view) {
				walk(child, at.Subtract(child.Position()))
			}
			return
		}

		pen := &view.base().pen
		top := max(pen.top, 0)
		bottom := min(pen.bottom, view.Size().Height)
		vertical := math.Abs(float64(at.Y - clamp(at.Y, top, bottom)))
		horizontal := math.Abs(float64(at.X - clamp(at.X, 0, view.Size().Width)))

		if distance := vertical*verticalWeight + horizontal; top < bottom && distance < least {
			least = distance
			nearest = text
			inNearest = at
		}
	}
	walk(root, position)

	if nearest == nil {
		return point{}
	}

	at, _ := nearest.hitTest(inNearest)
	return point{view: nearest, place: at}
}

// showSelectionMenu shows a text's context menu, with an item of the text's own.
func showSelectionMenu(view selectable, position fyne.Position, own MenuItem) {
	area := selectionAreaOf(view)

	var items []MenuItem
	if selected := selectedText(); selected != "" && selection.area == area {
		items = append(items, MenuItem{Label: "Copy", Action: func() { Copy(selected) }})
	}
	items = append(items, own, MenuItem{Label: "Select all", Action: func() { selectAllIn(area) }})

	ShowMenuAt(position, items...)
}

// dragCatcher covers the window from a press that starts a selection until its release. A Scroll or a Table cannot
// take drags itself: Fyne would then cancel a click on any button inside it if the pointer moved by two pixels.
type dragCatcher struct{ Base }

func drawDragCatcher(p *Pen, window fyne.Size) {
	if !selecting.isPressed {
		return
	}

	if selecting.catcher == nil {
		selecting.catcher = new(dragCatcher)
		selecting.catcher.Init(selecting.catcher)
	}
	p.Child(selecting.catcher, Bounds(window))
}

func (*dragCatcher) Draw(*Pen, fyne.Size) {}

func (*dragCatcher) Dragged(event *fyne.DragEvent) { dragSelection(event.AbsolutePosition) }

func (*dragCatcher) DragEnd() { endSelecting() }

func (c *dragCatcher) MouseIn(event *desktop.MouseEvent) { c.MouseMoved(event) }

// MouseMoved notices a release that went to another view, which a stream had moved under the pointer.
func (*dragCatcher) MouseMoved(event *desktop.MouseEvent) {
	if event.Button&desktop.MouseButtonPrimary == 0 {
		endSelecting()
	}
}

func (*dragCatcher) MouseOut() {}
