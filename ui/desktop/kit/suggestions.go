package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/theme"
)

const (
	suggestionHeight    = 22
	minSuggestionsWidth = 160
	maxSuggestionsWidth = 400
	suggestionsPadding  = 4
	maxSuggestionRows   = 8
	maxSuggestionLength = 200
)

// Suggestion is one row of a SuggestionList.
type Suggestion struct {
	Label string
	// Note is at the right, and Description is under the list while the row is selected.
	Note        string
	Description string
}

// SuggestionList is the completions under a control's cursor. The control keeps the focus, and passes it keys.
type SuggestionList struct {
	Base
	// OnAccepted is called with the row that the user has chosen. It must close the list.
	OnAccepted func(index int)
	// OnDismissed is called for Escape. It must close the list.
	OnDismissed func()
	// OnClicked is called after any click, which takes the focus from the control.
	OnClicked func()

	owner View
	// rows is empty while the list is closed.
	rows     []Suggestion
	selected int
	// first is the index of the top row.
	first int
}

// NewSuggestionList makes a control's list, which is closed.
func NewSuggestionList(owner View) *SuggestionList {
	s := &SuggestionList{owner: owner}
	s.Init(s)
	return s
}

// IsOpen reports whether there is anything to choose.
func (s *SuggestionList) IsOpen() bool { return len(s.rows) > 0 }

// Open shows some rows, with their text lined up with an area of the control.
func (s *SuggestionList) Open(rows []Suggestion, anchor func() Rect) {
	s.rows = rows
	s.first = 0
	s.selected = 0

	s.owner.base().float(s, func() Rect {
		r := anchor()
		r.X -= suggestionsPadding + theme.Spacing
		return r
	})
}

// Close hides the list.
func (s *SuggestionList) Close() {
	if s.IsOpen() {
		s.rows = nil
		s.owner.base().float(nil, nil)
	}
}

// HandleKey reports whether the list is open and has used a key.
func (s *SuggestionList) HandleKey(key fyne.KeyName) bool {
	if !s.IsOpen() {
		return false
	}

	switch key {
	case fyne.KeyUp:
		s.selectRow((s.selected + len(s.rows) - 1) % len(s.rows))
	case fyne.KeyDown:
		s.selectRow((s.selected + 1) % len(s.rows))
	case fyne.KeyReturn, fyne.KeyEnter, fyne.KeyTab:
		s.OnAccepted(s.selected)
	case fyne.KeyEscape:
		s.OnDismissed()
	default:
		return false
	}
	return true
}

func (s *SuggestionList) selectRow(index int) {
	s.selected = clamp(index, 0, len(s.rows)-1)
	s.first = clamp(s.first, s.selected-maxSuggestionRows+1, s.selected)
	s.Refresh()
}

func (s *SuggestionList) shownRows() int { return min(len(s.rows), maxSuggestionRows) }

// Width implements View.
func (s *SuggestionList) Width() float32 {
	const margins = 2*suggestionsPadding + 5*theme.Spacing

	var widest float32
	for _, row := range s.rows[:s.shownRows()] {
		label := TextWidth(human.Line(row.Label, maxSuggestionLength), theme.Code)
		note := TextWidth(human.Line(row.Note, maxSuggestionLength), theme.Caption)
		description := TextWidth(human.Line(row.Description, maxSuggestionLength), theme.Caption)
		widest = max(widest, label+note, description)
	}
	return clamp(widest+margins, minSuggestionsWidth, maxSuggestionsWidth)
}

// HeightFor implements View.
func (s *SuggestionList) HeightFor(float32) float32 {
	rows := s.shownRows()
	if s.IsOpen() && s.rows[s.selected].Description != "" {
		rows++
	}
	return float32(rows)*suggestionHeight + 2*suggestionsPadding
}

// Draw implements View.
func (s *SuggestionList) Draw(p *Pen, size fyne.Size) {
	if !s.IsOpen() { // Fyne may lay the list out once more before the redraw that removes it.
		return
	}

	row := Bounds(size).Inset(suggestionsPadding, suggestionsPadding)
	row.H = suggestionHeight

	for i := s.first; i < s.first+s.shownRows(); i++ {
		if i == s.selected {
			p.Fill(row, theme.Selected, theme.Radius)
		}

		text := row.Inset(theme.Spacing, 0)
		text.CutLeft(p.Text(text, human.Line(s.rows[i].Label, maxSuggestionLength), theme.Code) + theme.Spacing)
		p.TextRight(text, human.Line(s.rows[i].Note, maxSuggestionLength), theme.Caption)
		row.Y += suggestionHeight
	}

	if description := s.rows[s.selected].Description; description != "" {
		row.Y += 2
		p.Fill(Rect{Y: row.Y, W: size.Width, H: 1}, theme.Border, 0)
		p.Text(row.Inset(theme.Spacing, 0), human.Line(description, maxSuggestionLength), theme.Caption)
	}
}

// MouseDown implements desktop.Mouseable. Fyne takes the focus away right after it, so it cannot wait for the click.
func (s *SuggestionList) MouseDown(event *desktop.MouseEvent) {
	if row := int(event.Position.Y-suggestionsPadding) / suggestionHeight; row < s.shownRows() {
		s.OnAccepted(s.first + row)
	}

	s.OnClicked()
}

// MouseUp implements desktop.Mouseable.
func (s *SuggestionList) MouseUp(*desktop.MouseEvent) {}

// Scrolled implements fyne.Scrollable.
func (s *SuggestionList) Scrolled(event *fyne.ScrollEvent) {
	switch {
	case !s.IsOpen():
	case event.Scrolled.DY > 0:
		s.selectRow(s.first - 1)
	case event.Scrolled.DY < 0:
		s.selectRow(s.first + maxSuggestionRows)
	}
}
