package kit

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"a2adesk/ui/desktop/loop"
)

// Pane holds a view, and tells when the user starts to work in it: by a click anywhere inside, or by moving the
// keyboard focus there. It also remembers the control that last had that focus.
type Pane struct {
	Base
	content   View
	onEntered func()
	// watching is set while onEntered should be called.
	watching    bool
	relay       *clickRelay
	lastFocused fyne.Focusable
}

// NewPane makes a pane that is not watching.
func NewPane(content View, onEntered func()) *Pane {
	p := &Pane{content: content, onEntered: onEntered}
	p.Init(p)

	p.relay = &clickRelay{pane: p}
	p.relay.Init(p.relay)

	return p
}

// SetWatching sets whether the pane calls onEntered. It stops watching once it has.
func (p *Pane) SetWatching(watching bool) { update(&p.watching, watching) }

// RestoreFocus gives the keyboard focus back to the control that last had it, if that is still on screen.
func (p *Pane) RestoreFocus() {
	if control := baseOf(p.lastFocused); control != nil {
		Focus(control.self)
	}
}

// Draw implements View.
func (p *Pane) Draw(pen *Pen, size fyne.Size) {
	pen.Child(p.content, Bounds(size))
	if p.watching || p.relay.pressed {
		pen.Child(p.relay, Bounds(size))
	}

	// Every change of focus causes a draw.
	if !HasFocus(p) {
		return
	}

	p.lastFocused = Window().Canvas().Focused()
	if p.watching {
		loop.Post(p.enterIfFocused)
	}
}

func (p *Pane) enterIfFocused() {
	if HasFocus(p) {
		p.enter()
	}
}

func (p *Pane) enter() {
	if p.watching {
		p.SetWatching(false)
		p.onEntered()
	}
}

// clickRelay lies over a pane's content, and passes each click on to what is under it. Fyne gives a click to one
// object only, and events do not bubble. It looks for the targets of hovering, dragging and the wheel separately,
// so those reach the content by themselves.
type clickRelay struct {
	Base
	pane *Pane
	// pressed keeps the relay in place until the button is released. Otherwise Fyne would see no tap.
	pressed bool
	target  fyne.CanvasObject
	// origin is the target's position in the pane.
	origin fyne.Position
}

func (r *clickRelay) Draw(*Pen, fyne.Size) {}

// begin finds what is clicked before it tells of the click, which may change the layout.
func (r *clickRelay) begin(position fyne.Position) {
	r.target, r.origin = clickTarget(r.pane.content.base().self, fyne.Position{}, position)
	r.pane.enter()
}

func (r *clickRelay) MouseDown(event *desktop.MouseEvent) {
	update(&r.pressed, true)
	r.begin(event.Position)

	if target, ok := r.target.(desktop.Mouseable); ok {
		event.Position = event.Position.Subtract(r.origin)
		target.MouseDown(event)
	}
}

func (r *clickRelay) MouseUp(event *desktop.MouseEvent) {
	update(&r.pressed, false)

	if target, ok := r.target.(desktop.Mouseable); ok {
		event.Position = event.Position.Subtract(r.origin)
		target.MouseUp(event)
	}
}

func (r *clickRelay) Tapped(event *fyne.PointEvent) {
	if target, ok := r.release(event).(fyne.Tappable); ok {
		target.Tapped(event)
	}
}

func (r *clickRelay) TappedSecondary(event *fyne.PointEvent) {
	if target, ok := r.release(event).(fyne.SecondaryTappable); ok {
		target.TappedSecondary(event)
	}
}

// release returns the object that was tapped, and makes the event relative to it. It returns nil if the press
// began on another.
func (r *clickRelay) release(event *fyne.PointEvent) fyne.CanvasObject {
	pressed := r.target
	r.begin(event.Position)

	tapped := r.target
	r.target = nil
	if pressed != nil && pressed != tapped {
		return nil
	}

	event.Position = event.Position.Subtract(r.origin)

	return tapped
}

// clickTarget returns the topmost object at a point that takes clicks, and its position, or nil. The search
// starts from an object whose parent is at origin.
func clickTarget(object fyne.CanvasObject, origin, point fyne.Position) (fyne.CanvasObject, fyne.Position) {
	origin = origin.Add(object.Position())
	if !object.Visible() || !Bounds(object.Size()).Contains(point.Subtract(origin)) {
		return nil, origin
	}

	if view, isView := object.(View); isView {
		for _, child := range slices.Backward(view.base().pen.objects) {
			if target, position := clickTarget(child, origin, point); target != nil {
				return target, position
			}
		}
	}

	switch object.(type) {
	case fyne.Tappable, fyne.SecondaryTappable, fyne.Focusable, desktop.Mouseable:
		return object, origin
	default:
		return nil, origin
	}
}
