package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/theme"
)

// Button is a control that does one thing when it is clicked.
type Button struct {
	control
	// OnTapped is called for a click, Enter or Space, unless the button is disabled.
	OnTapped func()

	look       ButtonLook
	label      string
	tooltip    string
	icon       Icon
	color      theme.Color
	on         bool
	isDropdown bool

	disabled     bool
	skippedByTab bool
}

// NewButton makes a button.
func NewButton(look ButtonLook, label string, onTapped func()) *Button {
	b := &Button{look: look, label: human.Line(label, maxLabelLength), OnTapped: onTapped}
	b.Init(b)
	return b
}

// IconButton is a Button with no label.
type IconButton struct {
	Button
}

// NewIconButton makes a button that shows only an icon. The name is its tooltip.
func NewIconButton(icon Icon, name string, onTapped func()) *IconButton {
	b := &IconButton{
		Button: Button{look: Plain, icon: icon, tooltip: name, OnTapped: onTapped},
	}
	b.Init(b)
	return b
}

// AccessibilityLabel implements fyne.Accessible.
func (b *IconButton) AccessibilityLabel() string { return b.tooltip }

// WithoutTabStop takes the button out of the Tab order. It still takes clicks.
func (b *IconButton) WithoutTabStop() *IconButton {
	b.skippedByTab = true
	return b
}

// WithoutTabStop takes the button out of the Tab order. It still takes clicks. Use it for an action that
// the keyboard can reach in another way.
func (b *Button) WithoutTabStop() *Button {
	b.skippedByTab = true
	return b
}

// WithIcon puts an icon before the label.
func (b *Button) WithIcon(icon Icon) *Button {
	b.icon = icon
	return b
}

// WithDropdownArrow puts an arrow after the label, for a button that opens a menu.
func (b *Button) WithDropdownArrow() *Button {
	b.isDropdown = true
	return b
}

// AccessibilityLabel implements fyne.Accessible.
func (b *Button) AccessibilityLabel() string { return b.label }

// AccessibilityRole implements fyne.Accessible.
func (b *Button) AccessibilityRole() fyne.AccessibleRole { return fyne.AccessibleRoleButton }

// SetLabel changes the label.
func (b *Button) SetLabel(label string) { update(&b.label, human.Line(label, maxLabelLength)) }

// SetIcon changes the icon.
func (b *Button) SetIcon(icon Icon) { update(&b.icon, icon) }

// SetColor gives the label another colour than the look's, unless it is theme.None.
func (b *Button) SetColor(color theme.Color) { update(&b.color, color) }

// SetOn turns a chip, a segment or a tab on or off.
func (b *Button) SetOn(on bool) { update(&b.on, on) }

// SetEnabled enables or disables the button. A disabled button is greyed out, ignores clicks, Enter
// and Space, does not highlight under the pointer, and is skipped by Tab. It keeps its tooltip, which
// can say why it is disabled. If it has the focus it keeps that too, so that a button which is only
// disabled for a moment does not cost the user their place.
func (b *Button) SetEnabled(enabled bool) { update(&b.disabled, !enabled) }

// Enabled reports whether the button can be clicked.
func (b *Button) Enabled() bool { return !b.disabled }

// Enable implements fyne.Disableable.
func (b *Button) Enable() { b.SetEnabled(true) }

// Disable implements fyne.Disableable.
func (b *Button) Disable() { b.SetEnabled(false) }

// Disabled implements fyne.Disableable. Fyne has no other way to ask whether Tab skips a control, so
// it is also true for an enabled button that is out of the Tab order. Our own code should ask Enabled.
func (b *Button) Disabled() bool { return b.disabled || b.skippedByTab }

func (b *Button) focusTarget() fyne.Focusable {
	if b.Disabled() {
		return nil
	}

	// Fyne only knows the outer widget, which may be an IconButton.
	focusable, _ := b.self.(fyne.Focusable)
	return focusable
}

// Tapped implements fyne.Tappable.
func (b *Button) Tapped(*fyne.PointEvent) {
	if b.disabled {
		return
	}

	hideTooltip()
	b.OnTapped()
}

// TypedKey implements fyne.Focusable.
func (b *Button) TypedKey(key *fyne.KeyEvent) {
	if b.handleCommonKey(key) {
		return
	}

	if isEnterKey(key) {
		b.Tapped(nil)
	}
}

// TypedRune implements fyne.Focusable. Space is handled here rather than in TypedKey, or its
// character would go on into whichever control the button gives the focus to.
func (b *Button) TypedRune(r rune) {
	if r == ' ' {
		b.Tapped(nil)
	} else {
		b.control.TypedRune(r)
	}
}

// FocusGained implements fyne.Focusable. It shows the tooltip, as hovering does.
func (b *Button) FocusGained() {
	b.control.FocusGained()
	if b.tooltip != "" {
		requestTooltip(tooltip{text: b.tooltip, owner: &b.Base})
	}
}

// FocusLost implements fyne.Focusable.
func (b *Button) FocusLost() {
	b.control.FocusLost()
	hideTooltip()
}

// MouseIn implements desktop.Hoverable.
func (b *Button) MouseIn(event *desktop.MouseEvent) {
	update(&b.hovered, true)

	if b.tooltip != "" {
		requestTooltip(tooltip{text: b.tooltip, owner: &b.Base})
	} else {
		b.showTruncatedText(event)
	}
}

// MouseMoved implements desktop.Hoverable.
func (b *Button) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (b *Button) MouseOut() {
	update(&b.hovered, false)
	hideTooltip()
}

// Cursor implements desktop.Cursorable.
func (b *Button) Cursor() desktop.Cursor {
	if b.disabled {
		return desktop.DefaultCursor
	}
	return desktop.PointerCursor
}
