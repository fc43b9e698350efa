package conversation

import (
	"fyne.io/fyne/v2"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
)

// The least room for each part of the pane.
const (
	minThreadWidth    = 420
	minInspectorWidth = 340
	minFormWidth      = 320
	// minBesideForm is less than minThreadWidth, because no message box is under the thread.
	minBesideForm = 360
	// minStackedHeight is what the thread needs with the timeline under it.
	minStackedHeight = 600
)

// Composer is the composer's two forms. It is in one of them at a time.
type Composer interface {
	// MessageBox goes under the thread.
	MessageBox() kit.View
	// Panel has a form or JSON, and takes a column of its own.
	Panel() kit.View
	UsesPanel() bool
}

// wish is what the user has said about the inspector.
type wish uint8

const (
	ifThereIsRoom wish = iota
	closed
	// requested has the inspector take the thread's place if there is no room for both.
	requested
)

// Pane lays out a thread, its composer and the inspector of the selected turn. The inspector gives way first.
type Pane struct {
	*kit.Adaptive
	// OnInspectorShown is called when the inspector comes on screen.
	OnInspectorShown func()

	thread    *Thread
	composer  Composer
	inspector kit.View

	wish wish
	// hasTurn is set while there is something to inspect.
	hasTurn      bool
	isInspecting bool
	// layouts keeps each arrangement, so that its dividers can be dragged.
	layouts map[layout]kit.View
}

// layout is an arrangement of the pane.
type layout struct {
	composer  place
	inspector place
}

// place is where a part is, relative to the thread.
type place uint8

const (
	nowhere place = iota
	beside
	below
	// instead is in the thread's own place.
	instead
	// inBox is for the composer as a message box.
	inBox
)

// NewPane makes the pane.
func NewPane(thread *Thread, composer Composer, inspector kit.View) *Pane {
	p := &Pane{thread: thread, composer: composer, inspector: kit.Grow(inspector), layouts: map[layout]kit.View{}}
	p.Adaptive = kit.NewAdaptive(p.arrange)

	return p
}

// IsInspecting reports whether the inspector was on screen at the last draw.
func (p *Pane) IsInspecting() bool { return p.isInspecting }

// SetInspecting shows the inspector whatever the room, or closes it until the user picks a turn.
func (p *Pane) SetInspecting(on bool) {
	p.wish = closed
	if on {
		p.wish = requested
	}

	p.Refresh()
}

// Select follows the thread's selection.
func (p *Pane) Select(selection Selection) {
	p.hasTurn = selection.Run != nil

	switch {
	case selection.IsRequested:
		p.wish = requested
	case selection.IsPicked && p.wish == closed:
		p.wish = ifThereIsRoom
	}

	p.Refresh()
}

// ShowThread takes the inspector out of the thread's place, if it is there.
func (p *Pane) ShowThread() {
	if p.wish == requested && p.layoutFor(p.Size()).inspector == instead {
		p.wish = ifThereIsRoom
		p.Refresh()
	}
}

func (p *Pane) arrange(size fyne.Size) kit.View {
	if size.Height == 0 {
		return p.thread // It takes the height that it is given.
	}

	chosen := p.layoutFor(size)
	if p.layouts[chosen] == nil {
		p.layouts[chosen] = p.build(chosen)
	}

	// A request is met once there is room. If the pane then shrinks, the inspector gives way as usual.
	if p.wish == requested && (chosen.inspector == beside || chosen.inspector == below) {
		p.wish = ifThereIsRoom
	}

	wasInspecting := p.isInspecting
	p.isInspecting = chosen.inspector != nowhere
	if p.isInspecting && !wasInspecting {
		loop.Post(p.OnInspectorShown)
	}

	return p.layouts[chosen]
}

func (p *Pane) layoutFor(size fyne.Size) layout {
	chosen := layout{composer: inBox}
	roomFor := nowhere

	switch {
	case !p.composer.UsesPanel():
		if size.Width >= minThreadWidth+minInspectorWidth {
			roomFor = beside
		}
	case size.Width < minFormWidth+minBesideForm:
		chosen.composer = below
		if !p.hasTurn && !p.thread.IsOpening() {
			chosen.composer = instead
		}
	default:
		chosen.composer = beside
		if size.Width >= 1400 {
			roomFor = beside
		} else if size.Height >= minStackedHeight {
			roomFor = below
		}
	}

	switch {
	case !p.hasTurn || p.wish == closed:
	case roomFor == nowhere && p.wish == requested:
		chosen.inspector = instead
	default:
		chosen.inspector = roomFor
	}

	return chosen
}

func (p *Pane) build(chosen layout) kit.View {
	var main kit.View = kit.Grow(p.thread)
	if chosen.inspector == instead {
		main = p.inspector
	}
	if chosen.composer == inBox {
		main = kit.Column(0, main, p.composer.MessageBox())
	}

	switch chosen.inspector {
	case beside:
		main = kit.SideBySide("thread", main, p.inspector, 0, minThreadWidth, minInspectorWidth).WithShare(0.62)
	case below:
		main = kit.Stacked("thread-stacked", main, p.inspector, 0, 180).WithShare(0.58)
	default:
	}

	switch chosen.composer {
	case beside:
		return kit.SideBySide("compose", p.composer.Panel(), main, 420, minFormWidth, minBesideForm)
	case below:
		return kit.Stacked("compose-stacked", main, p.composer.Panel(), 0, 160).WithShare(0.5)
	case instead:
		return p.composer.Panel()
	default:
		return main
	}
}
