package kit_test

import (
	"cmp"
	"image/color"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/uitest"
)

// screen is a window whose geometry can be read, with a mouse that acts as the real driver's does.
type screen struct {
	*uitest.User
	pressed fyne.CanvasObject
}

func show(t testing.TB, view kit.View) *screen {
	s := &screen{User: uitest.New(t)}
	s.Window.SetPadded(false)
	s.Show(view)
	kit.HandleSelection(s.Window.Canvas())
	kit.HandleKeys(s.Window.Canvas())
	return s
}

// placed is a canvas object and its area in the window.
type placed struct {
	object fyne.CanvasObject
	kit.Rect
}

// objects lists what is drawn in the top layer, from back to front.
func (s *screen) objects() []placed {
	var all []placed

	var walk func(fyne.CanvasObject, fyne.Position)
	walk = func(object fyne.CanvasObject, origin fyne.Position) {
		at := origin.Add(object.Position())
		all = append(all, placed{object, kit.Rect{X: at.X, Y: at.Y, W: object.Size().Width, H: object.Size().Height}})

		if view, isView := object.(kit.View); isView {
			for _, child := range test.WidgetRenderer(view).Objects() {
				walk(child, at)
			}
		}
	}

	s.Settle()
	walk(cmp.Or(s.Window.Canvas().Overlays().Top(), s.Window.Content()), fyne.Position{})
	return all
}

func (s *screen) areaOf(view kit.View) kit.Rect {
	s.Helper()
	return s.find("the view", func(p placed) bool { return p.object == view })
}

func (s *screen) areaOfText(text string) kit.Rect {
	s.Helper()
	return s.find(text, func(p placed) bool { return textOf(p) == text })
}

func (s *screen) find(description string, matches func(placed) bool) kit.Rect {
	s.Helper()

	objects := s.objects()
	i := slices.IndexFunc(objects, matches)
	if i < 0 {
		s.Fatalf("%q is not drawn; the window reads:\n%s", description, s.ScreenText())
	}
	return objects[i].Rect
}

func textOf(p placed) string {
	if text, isText := p.object.(*canvas.Text); isText {
		return text.Text
	}
	return ""
}

// leftToRight returns the texts of a window with one line, in the order in which they lie, without the spaces.
func (s *screen) leftToRight() []string {
	objects := s.objects()
	slices.SortStableFunc(objects, func(a, b placed) int { return cmp.Compare(a.X, b.X) })

	var texts []string
	for _, p := range objects {
		if text := strings.TrimSpace(textOf(p)); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// marks returns the areas that are filled with a colour.
func (s *screen) marks(c theme.Color) []kit.Rect {
	var fill color.Color = c.Resolve(theme.Variant(fyne.CurrentApp().Settings()))

	var areas []kit.Rect
	for _, p := range s.objects() {
		if rectangle, ok := p.object.(*canvas.Rectangle); ok && rectangle.FillColor == fill {
			areas = append(areas, p.Rect)
		}
	}
	return areas
}

// topmost returns the frontmost object of a type at a position, and the event that it would get.
func topmost[T any](s *screen, at fyne.Position) (found T, event fyne.PointEvent) {
	for _, p := range s.objects() {
		if object, ok := p.object.(T); ok && p.Contains(at) {
			found = object
			event = fyne.PointEvent{AbsolutePosition: at, Position: at.SubtractXY(p.X, p.Y)}
		}
	}
	return found, event
}

func (s *screen) press(at fyne.Position, modifier fyne.KeyModifier) {
	target, event := topmost[desktop.Mouseable](s, at)
	target.MouseDown(&desktop.MouseEvent{PointEvent: event, Button: desktop.MouseButtonPrimary, Modifier: modifier})
	s.pressed, _ = topmost[draggable](s, at)
}

type draggable interface {
	fyne.CanvasObject
	fyne.Draggable
}

func (s *screen) moveTo(at fyne.Position) {
	s.pressed.(draggable).Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{AbsolutePosition: at}})
}

func (s *screen) release() { s.pressed.(draggable).DragEnd() }

func (s *screen) drag(from, to fyne.Position) {
	s.press(from, 0)
	s.moveTo(to)
	s.release()
}

// startOf and endOf return the positions just before and just after a text.
func (s *screen) startOf(text string) fyne.Position {
	s.Helper()
	r := s.areaOfText(text)
	return fyne.NewPos(r.X, r.Y+r.H/2)
}

func (s *screen) endOf(text string) fyne.Position {
	s.Helper()
	return s.startOf(text).AddXY(s.areaOfText(text).W-1, 0)
}

func (s *screen) copies(want string) {
	s.Helper()

	kit.Copy("")
	s.Shortcut(&fyne.ShortcutCopy{})
	if got := fyne.CurrentApp().Clipboard().Content(); got != want {
		s.Errorf("copied %q, want %q", got, want)
	}
}

func (s *screen) key(name fyne.KeyName) {
	s.Settle()
	s.Window.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: name})
	s.Settle()
}

// isOnScreen reports whether an area is wholly inside the window.
func (s *screen) isOnScreen(r kit.Rect) bool {
	window := s.Window.Canvas().Size()
	return r.X >= 0 && r.Y >= 0 && r.X+r.W <= window.Width && r.Y+r.H <= window.Height
}

func body(text string) *kit.Text { return kit.NewText(text, theme.Body) }

func block(width, height float32) *kit.Drawing {
	return kit.NewDrawing(width, height, func(*kit.Pen, kit.Rect) {})
}
