package kit

import (
	"strings"

	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/fynefix"
	"a2adesk/ui/desktop/theme"
)

// MaxEditable is the most text that an Input handles briskly, since Fyne lays out all that it holds.
const MaxEditable = 64 << 10

// Input is a text box: Fyne's own editing inside the kit's frame.
type Input struct {
	control
	// OnChanged is called for the user's edits, not for SetText.
	OnChanged func(text string)
	// OnSubmitted is called for Enter in a box of one line.
	OnSubmitted func()
	// OnKey sees each key first, and reports whether it dealt with it.
	OnKey func(*fyne.KeyEvent) bool
	// OnPaste sees a paste first, and reports whether it dealt with it.
	OnPaste func(fyne.Clipboard) bool

	entry            *entry
	placeholder      string
	wheelCatcher     *wheelCatcher
	trailing         []View
	minRows, maxRows int
	invalid          bool
	setting          bool
}

// NewInput makes a box of one line.
func NewInput(placeholder string) *Input {
	in := &Input{minRows: 1, maxRows: 1}
	in.entry = &entry{input: in}
	in.placeholder = human.Line(placeholder, 120)
	in.entry.Wrapping = fyne.TextWrap(fyne.TextTruncateClip)
	in.entry.OnChanged = in.changed
	in.entry.ExtendBaseWidget(in.entry)
	in.wheelCatcher = new(wheelCatcher)
	in.wheelCatcher.Init(in.wheelCatcher)
	in.Init(in)
	return WithMenu(in, in.buttons)
}

// buttons lists those inside the box, which Tab passes by. The one that clears it has Backspace.
func (in *Input) buttons() (items []MenuItem) {
	for _, view := range in.trailing {
		if button, isButton := view.(*IconButton); isButton && button.Visible() && button.icon != IconClose {
			items = append(items, MenuItem{Label: button.tip, Action: button.OnTapped})
		}
	}
	return items
}

// Lines makes the box one of several lines, which grows with its text between two heights.
func (in *Input) Lines(least, most int) *Input {
	in.minRows = least
	in.maxRows = most
	in.entry.MultiLine = true
	in.entry.Wrapping = fyne.TextWrapWord
	return in
}

// Monospace sets the box in the font of code.
func (in *Input) Monospace() *Input {
	in.entry.TextStyle.Monospace = true
	return in
}

// Secret hides what is typed, with a button to show it.
func (in *Input) Secret() *Input {
	in.entry.Password = true
	fynefix.HidePasswordButton(&in.entry.Entry)
	return in.With(NewIconButton(IconEye, "Show the password", func() {
		in.entry.Password = !in.entry.Password
		in.entry.Refresh()
	}).ForMouse())
}

// With puts a small view inside the right edge of the box.
func (in *Input) With(trailing View) *Input {
	in.trailing = append(in.trailing, trailing)
	return in
}

// ForFile adds a button that fills the box with a file's path.
func (in *Input) ForFile() *Input {
	return in.With(NewIconButton(IconArtifact, "Choose a file", func() { PickFile(in.SetText) }).ForMouse())
}

// MoveTo gives the box the keyboard, with the cursor at a line and column, which count from 1.
func (in *Input) MoveTo(line, column int) {
	in.entry.CursorRow = line - 1
	in.entry.CursorColumn = column - 1
	in.entry.Refresh()
	Focus(in)
}

// Unwrapped keeps each line of a box on one row, so that rows are the text's own lines.
func (in *Input) Unwrapped() *Input {
	in.entry.Wrapping = fyne.TextWrapOff
	in.entry.Scroll = fyne.ScrollBoth
	return in
}

// Text returns what the box holds.
func (in *Input) Text() string { return in.entry.Text }

// SetText changes what the box holds, and puts the cursor at the end.
func (in *Input) SetText(text string) {
	if text == in.entry.Text {
		return
	}

	if in.entry.Size().IsZero() { // Fyne would build the widget's renderer just to refresh it.
		in.entry.Text = text
	} else {
		fynefix.ClearSelection(&in.entry.Entry)
		in.setting = true
		in.entry.SetText(text)
		in.setting = false
	}

	if !in.entry.MultiLine {
		in.entry.CursorColumn = len([]rune(text))
	}

	invalidate()
}

// SelectAll selects the text, so that typing replaces it.
func (in *Input) SelectAll() { in.entry.TypedShortcut(&fyne.ShortcutSelectAll{}) }

// SetPlaceholder changes the text that an empty box shows.
func (in *Input) SetPlaceholder(text string) { update(&in.placeholder, human.Line(text, 120)) }

// fitPlaceholder cuts that of a box of one line, which Fyne would give a scroll bar.
func (in *Input) fitPlaceholder(width float32) {
	text := in.placeholder
	if !in.entry.MultiLine {
		style := theme.Body
		style.Font = in.entry.TextStyle
		text = fit(text, style, width-2*in.entry.Theme().Size(fynetheme.SizeNameInnerPadding))
	}

	if text != in.entry.PlaceHolder {
		in.entry.PlaceHolder = text
		if !in.entry.Size().IsZero() {
			in.entry.Refresh()
		}
	}
}

// SetInvalid turns the frame red, or back.
func (in *Input) SetInvalid(invalid bool) { update(&in.invalid, invalid) }

func (in *Input) changed(text string) {
	if in.maxRows > in.minRows {
		invalidate()
	}
	if !in.setting && in.OnChanged != nil {
		in.OnChanged(text)
	}
}

func (in *Input) focusTarget() fyne.Focusable { return in.entry }

// Width implements View.
func (in *Input) Width() float32 { return 160 }

const inputLine = 18

// rows estimates the lines that the text takes.
func (in *Input) rows(width float32) (rows int) {
	for line := range strings.SplitSeq(in.entry.Text, "\n") {
		rows += 1 + int(float32(len(line))*7.5/max(width, 60))
		if rows > 200 {
			break
		}
	}
	return rows
}

// HeightFor implements View.
func (in *Input) HeightFor(width float32) float32 {
	if in.maxRows == 1 {
		return theme.ControlHeight
	}
	return theme.ControlHeight + inputLine*float32(min(max(in.rows(width), in.minRows), in.maxRows)-1)
}

// Draw implements View.
func (in *Input) Draw(p *Pen, size fyne.Size) {
	p.field(Whole(size), in.focused, in.invalid)
	text := Rect{2, 0, size.Width - 6, size.Height}
	for _, view := range in.trailing {
		if view.Visible() {
			at := text.CutRight(view.Width())
			at.H = theme.ControlHeight
			p.Child(view, at.Centre(at.W, view.HeightFor(at.W)))
		}
	}

	in.fitPlaceholder(text.W)
	p.Object(in.entry, text)
	if in.maxRows == 1 || theme.ControlHeight+inputLine*float32(in.rows(size.Width)-1) <= size.Height {
		p.Child(in.wheelCatcher, text)
	}
}

// field draws the frame that text boxes and pickers share.
func (p *Pen) field(r Rect, focused, invalid bool) {
	line := theme.Border
	switch {
	case invalid:
		line = theme.Bad
	case focused:
		line = theme.Accent
	}

	p.Frame(r, theme.Raised, line, theme.Radius)
}
