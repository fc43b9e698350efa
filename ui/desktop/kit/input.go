package kit

import (
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/fynefix"
	"a2adesk/ui/desktop/theme"
)

const (
	maxPlaceholderLength = 120
	inputLineHeight      = 18
)

// TextField is a view in which the user edits a text: an Input, or a code editor.
type TextField interface {
	View
	Text() string
	SetText(text string)
}

// Input is a text input: Fyne's entry inside the kit's border.
type Input struct {
	control
	// OnChanged is called for the user's edits, but not for SetText.
	OnChanged func(text string)
	// OnSubmitted is called for Enter in a single-line input.
	OnSubmitted func()
	// OnKey sees each key first, and reports whether it handled it.
	OnKey func(*fyne.KeyEvent) bool
	// OnPaste sees a paste first, and reports whether it handled it.
	OnPaste func(fyne.Clipboard) bool

	entry        *entry
	wheelCatcher *wheelCatcher
	// trailing holds the views inside the right edge.
	trailing    []View
	placeholder string
	minRows     int
	maxRows     int
	invalid     bool
	borderless  bool
	// marks are the variables as they were last drawn. Suggestions is nil until there have been some.
	marks       []variableMark
	suggestions *SuggestionList
	// inSetText is true while SetText changes the entry, so that OnChanged is not called.
	inSetText bool
}

// NewInput makes a single-line input.
func NewInput(placeholder string) *Input {
	in := &Input{
		wheelCatcher: newWheelCatcher(),
		placeholder:  human.Line(placeholder, maxPlaceholderLength),
		minRows:      1,
		maxRows:      1,
	}

	in.entry = &entry{input: in}
	in.entry.Wrapping = fyne.TextWrap(fyne.TextTruncateClip)
	in.entry.OnChanged = in.entryChanged
	in.entry.OnCursorChanged = in.redrawMarks
	in.entry.ExtendBaseWidget(in.entry)

	in.Init(in)
	return WithMenu(in, in.buttonMenuItems)
}

// buttonMenuItems offers the buttons inside the input to the menu key, since Tab skips them. It
// leaves out the button that clears the input, as Backspace does that.
func (in *Input) buttonMenuItems() []MenuItem {
	var items []MenuItem
	for _, view := range in.trailing {
		button, isButton := view.(*IconButton)
		if isButton && button.Visible() && button.Enabled() && button.icon != IconClose {
			items = append(items, MenuItem{Label: button.tooltip, Action: button.OnTapped})
		}
	}
	return items
}

// MultiLine makes the input multi-line. It grows with its text from minRows to maxRows.
func (in *Input) MultiLine(minRows, maxRows int) *Input {
	in.minRows = minRows
	in.maxRows = maxRows
	in.entry.MultiLine = true
	in.entry.Wrapping = fyne.TextWrapWord
	return in
}

// Monospace shows the text in the monospace font.
func (in *Input) Monospace() *Input {
	in.entry.TextStyle.Monospace = true
	return in
}

// Secret hides what is typed, and adds a button that shows it.
func (in *Input) Secret() *Input {
	in.entry.Password = true
	fynefix.HidePasswordButton(&in.entry.Entry)

	reveal := NewIconButton(IconEye, "Show the password", func() {
		in.entry.Password = !in.entry.Password
		in.entry.Refresh()
	})
	return in.WithTrailing(reveal.WithoutTabStop())
}

// WithFilePicker adds a button that lets the user pick a file, and fills in its path.
func (in *Input) WithFilePicker() *Input {
	choose := NewIconButton(IconArtifact, "Choose a file", func() { PickFile(in.SetText) })
	return in.WithTrailing(choose.WithoutTabStop())
}

// WithTrailing puts a small view inside the input's right edge.
func (in *Input) WithTrailing(trailing View) *Input {
	in.trailing = append(in.trailing, trailing)
	return in
}

// Text returns the input's text.
func (in *Input) Text() string { return in.entry.Text }

// SetText replaces the text. In a single-line input it puts the cursor at the end.
func (in *Input) SetText(text string) {
	if text == in.entry.Text {
		return
	}

	in.closeSuggestions()
	if in.hasBeenDrawn() {
		fynefix.ClearSelection(&in.entry.Entry)
		in.inSetText = true
		in.entry.SetText(text)
		in.inSetText = false
	} else {
		in.entry.Text = text // Fyne's SetText would build the entry's renderer just to refresh it.
	}

	if !in.entry.MultiLine {
		in.entry.CursorColumn = utf8.RuneCountInString(text)
	}
	invalidate()
}

func (in *Input) hasBeenDrawn() bool { return !in.entry.Size().IsZero() }

// SelectAll selects the text, so that typing replaces it.
func (in *Input) SelectAll() { in.entry.TypedShortcut(&fyne.ShortcutSelectAll{}) }

// SetPlaceholder changes the text that an empty input shows.
func (in *Input) SetPlaceholder(text string) {
	update(&in.placeholder, human.Line(text, maxPlaceholderLength))
}

// SetInvalid sets whether the border is red.
func (in *Input) SetInvalid(invalid bool) { update(&in.invalid, invalid) }

func (in *Input) entryChanged(text string) {
	if in.maxRows > in.minRows { // The height may have changed.
		invalidate()
	}
	in.redrawMarks()

	if !in.inSetText && in.OnChanged != nil {
		in.OnChanged(text)
	}
}

func (in *Input) focusTarget() fyne.Focusable { return in.entry }

// Width implements View.
func (in *Input) Width() float32 { return 160 }

// HeightFor implements View.
func (in *Input) HeightFor(width float32) float32 {
	if in.maxRows == 1 {
		return theme.ControlHeight
	}
	return inputHeight(clamp(in.estimateRows(width), in.minRows, in.maxRows))
}

func inputHeight(rows int) float32 {
	return theme.ControlHeight + inputLineHeight*float32(rows-1)
}

// estimateRows guesses how many rows the text wraps to. It stops counting past any input's height.
func (in *Input) estimateRows(width float32) int {
	const (
		averageCharWidth = 7.5
		minWidth         = 60
		maxCounted       = 200
	)

	rows := 0
	for line := range strings.SplitSeq(in.entry.Text, "\n") {
		lineWidth := float32(len(line)) * averageCharWidth
		rows += 1 + int(lineWidth/max(width, minWidth))
		if rows > maxCounted {
			break
		}
	}

	return rows
}

// Draw implements View.
func (in *Input) Draw(p *Pen, size fyne.Size) {
	if !in.borderless {
		p.fieldBox(Bounds(size), in.focused, in.invalid)
	}

	textArea := Rect{2, 0, size.Width - 6, size.Height}
	for _, view := range in.trailing {
		if view.Visible() {
			area := textArea.CutRight(view.Width())
			area.H = theme.ControlHeight
			p.Child(view, area.Centre(area.W, view.HeightFor(area.W)))
		}
	}

	in.fitPlaceholder(textArea.W)
	p.Object(in.entry, textArea)
	in.drawMarks(p)

	textFits := in.maxRows == 1 || inputHeight(in.estimateRows(size.Width)) <= size.Height
	if textFits {
		p.Child(in.wheelCatcher, textArea)
	}
}

// fitPlaceholder gives the entry its placeholder. In a single-line input it truncates the text, as
// Fyne would add a scroll bar for one that is too long.
func (in *Input) fitPlaceholder(width float32) {
	text := in.placeholder
	if !in.entry.MultiLine {
		style := theme.Body
		style.Font = in.entry.TextStyle
		padding := in.entry.Theme().Size(fynetheme.SizeNameInnerPadding)
		text = truncate(text, style, width-2*padding)
	}

	if text == in.entry.PlaceHolder {
		return
	}

	in.entry.PlaceHolder = text
	if in.hasBeenDrawn() {
		in.entry.Refresh()
	}
}

// fieldBox draws the background and border of an Input or a Select.
func (p *Pen) fieldBox(r Rect, focused, invalid bool) {
	border := theme.Border
	switch {
	case invalid:
		border = theme.Error
	case focused:
		border = theme.Accent
	}

	p.Rectangle(r, theme.Raised, border, theme.Radius)
}
