package kit

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/theme"
)

// Look is how a button is drawn.
type Look uint8

// The looks of a button.
const (
	Secondary Look = iota
	Primary        // One to a pane.
	Danger
	Link
	SmallLink
	Plain   // Muted text or a bare icon.
	Chip    // One of several that can be on together.
	Segment // One of several of which one is on.
	Tab
	Area // Lies over something drawn, and adds only the hover and the focus.
)

// Button is anything that is clicked to do one thing.
type Button struct {
	control
	OnTapped func()

	look       Look
	label, tip string
	icon       Icon
	on, drops  bool

	// mouseOnly keeps a shortcut for the mouse from lengthening the way of the Tab key.
	mouseOnly bool
}

// NewButton makes a button.
func NewButton(look Look, label string, tapped func()) *Button {
	b := &Button{look: look, label: human.Line(label, maxLabel), OnTapped: tapped}
	b.Init(b)
	return b
}

// NewIconButton makes a button that shows only an icon. The name is its tooltip.
func NewIconButton(icon Icon, name string, tapped func()) *IconButton {
	b := &IconButton{Button{look: Plain, icon: icon, tip: name, OnTapped: tapped}}
	b.Init(b)
	return b
}

// IconButton is a Button with no label.
type IconButton struct {
	Button
}

// AccessibilityLabel names the button.
func (b *IconButton) AccessibilityLabel() string { return b.tip }

// ForMouse takes the button out of the Tab order.
func (b *IconButton) ForMouse() *IconButton {
	b.mouseOnly = true
	return b
}

// ForMouse takes the button out of the Tab order.
func (b *Button) ForMouse() *Button {
	b.mouseOnly = true
	return b
}

// WithTip gives the button a tooltip.
func (b *Button) WithTip(text string) *Button {
	b.tip = text
	return b
}

// WithIcon puts an icon before the label.
func (b *Button) WithIcon(icon Icon) *Button {
	b.icon = icon
	return b
}

// Dropping puts an arrow after the label, for a button that opens a menu.
func (b *Button) Dropping() *Button {
	b.drops = true
	return b
}

// AccessibilityLabel names the button.
func (b *Button) AccessibilityLabel() string { return b.label }

// AccessibilityRole implements fyne.Accessible.
func (b *Button) AccessibilityRole() fyne.AccessibleRole { return fyne.AccessibleRoleButton }

// SetLabel changes the label.
func (b *Button) SetLabel(label string) { update(&b.label, human.Line(label, maxLabel)) }

// SetIcon changes the icon.
func (b *Button) SetIcon(icon Icon) { update(&b.icon, icon) }

// SetOn turns a chip, a segment or a tab on or off.
func (b *Button) SetOn(on bool) { update(&b.on, on) }

// Enable implements fyne.Disableable, which here only decides the Tab order.
func (b *Button) Enable() { b.mouseOnly = false }

// Disable implements fyne.Disableable. The button still takes clicks.
func (b *Button) Disable() { b.mouseOnly = true }

// Disabled is what Fyne asks to decide whether Tab stops here.
func (b *Button) Disabled() bool { return b.mouseOnly }

func (b *Button) focusTarget() fyne.Focusable {
	if focusable, _ := b.self.(fyne.Focusable); !b.Disabled() {
		return focusable
	}
	return nil
}

// Tapped implements fyne.Tappable.
func (b *Button) Tapped(*fyne.PointEvent) {
	offerTip(tip{})
	b.OnTapped()
}

// TypedKey implements fyne.Focusable.
func (b *Button) TypedKey(key *fyne.KeyEvent) {
	if !b.sharedKey(key) && activates(key) && key.Name != fyne.KeySpace {
		b.Tapped(nil)
	}
}

// TypedRune takes Space as a character, which would otherwise go on into whatever the button focuses.
func (b *Button) TypedRune(r rune) {
	if r == ' ' {
		b.Tapped(nil)
	}
}

// FocusGained explains the button to the keyboard as a hover does to the mouse.
func (b *Button) FocusGained() {
	b.control.FocusGained()
	if b.tip != "" {
		offerTip(tip{text: b.tip, of: &b.Base})
	}
}

// FocusLost implements fyne.Focusable.
func (b *Button) FocusLost() {
	b.control.FocusLost()
	offerTip(tip{})
}

// MouseIn implements desktop.Hoverable.
func (b *Button) MouseIn(event *desktop.MouseEvent) {
	update(&b.hovered, true)
	if b.tip != "" {
		offerTip(tip{text: b.tip, of: &b.Base})
	} else {
		b.offerCut(event)
	}
}

// MouseMoved implements desktop.Hoverable.
func (b *Button) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (b *Button) MouseOut() {
	update(&b.hovered, false)
	offerTip(tip{})
}

// Cursor implements desktop.Cursorable.
func (b *Button) Cursor() desktop.Cursor { return desktop.PointerCursor }

// skin is what a look comes to in the button's present state.
type skin struct {
	text            theme.Style
	fill, line      theme.Color
	padding, height float32
	radius          float32
}

func (b *Button) skin() skin {
	boxed := skin{text: theme.Body, padding: 13, height: theme.ControlHeight, radius: theme.Radius}
	pill := skin{text: theme.Caption, padding: badgePadding, height: theme.PillHeight, radius: theme.PillHeight}
	bare := skin{text: theme.Quiet, height: theme.PillHeight, radius: 3}
	switch b.look {
	case Primary:
		boxed.text = theme.Strong.In(theme.OnAccent)
		boxed.fill = theme.Accent
	case Danger:
		boxed.text = theme.Strong.In(theme.OnAccent)
		boxed.fill = theme.Bad
	case Secondary:
		boxed.line = theme.Border
	case Link:
		bare.text = theme.Body.In(theme.Accent)
		return bare
	case SmallLink:
		bare.text = theme.Caption.In(theme.Accent)
		return bare
	case Area:
	case Plain:
		return bare
	case Tab:
		bare.height = 34
		if b.on {
			bare.text = theme.Body
		}
		return bare
	case Chip, Segment:
		if b.look == Chip {
			pill.fill = theme.Muted.Tint()
		}

		if b.on {
			pill.text = theme.Caption.In(theme.Accent)
			pill.fill = theme.Selected
		}
		return pill
	}

	return boxed
}

func (b *Button) shownIcon() Icon {
	if b.look == Chip && b.on {
		return IconCheck
	}
	return b.icon
}

const buttonIcon = 16

// Width implements View.
func (b *Button) Width() float32 {
	s := b.skin()
	if b.label == "" {
		return s.height
	}

	width := Measure(b.label, s.text) + 2*s.padding
	if b.shownIcon() != "" {
		width += buttonIcon
	}
	if b.drops {
		width += buttonIcon
	}

	return width
}

// HeightFor implements View.
func (b *Button) HeightFor(float32) float32 { return b.skin().height }

// Draw implements View.
func (b *Button) Draw(p *Pen, size fyne.Size) {
	s := b.skin()
	r := Whole(size)
	p.Frame(r, s.fill, s.line, s.radius)

	switch isBare := s.padding == 0 && b.label != ""; {
	case !b.hovered:
	case !isBare:
		p.Fill(r, theme.Ink.Opacity(0.08), s.radius)
	case s.text.Color == theme.Muted:
		s.text.Color = theme.Ink
	case b.look != Tab:
		s.text.Font.Underline = true
	}

	if b.look == Tab && b.on {
		p.Fill(Rect{0, r.H - 2, r.W, 2}, theme.Accent, 0)
	}
	if b.focused {
		p.Frame(r.Inset(-2, map[Look]float32{Tab: 7}[b.look]-2), theme.Color{}, theme.Accent, s.radius+2)
	}
	if b.look == Area {
		return
	}

	r = r.Inset(s.padding, 0)
	if b.drops {
		p.Icon(r.CutRight(12), IconDown, 12, s.text.Color)
	}

	if b.label == "" {
		p.Icon(Whole(size), b.icon, 14, cmp.Or(s.text.Color, theme.Muted))
	} else if icon := b.shownIcon(); icon != "" {
		at := r.CutLeft(buttonIcon)
		p.Icon(at.CutLeft(12), icon, 12, s.text.Color)
	}

	p.Text(r, b.label, s.text)
}
