package code

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/code/complete"
	"a2adesk/ui/desktop/view/code/textedit"
)

const (
	suggestionHeight    = 22
	minSuggestionsWidth = 160
	maxSuggestionsWidth = 400
	suggestionsPadding  = 4
	maxSuggestionRows   = 8
)

// suggestions is the list of completions under an editor's cursor. The editor keeps the focus, and passes it keys.
type suggestions struct {
	kit.Base
	editor *Editor

	completion complete.Completion
	// matching holds the suggestions that fit what has been typed. It is empty while the list is closed.
	matching []complete.Suggestion
	selected int
	// first is the index of the top row.
	first int

	// request counts the searches, so that one which is no longer wanted can be ignored.
	request  int
	searches loop.Queue
}

func newSuggestions(e *Editor) *suggestions {
	s := &suggestions{editor: e}
	s.Init(s)
	return s
}

func (s *suggestions) isOpen() bool { return len(s.matching) > 0 }

// afterTyping narrows the list, or opens it where a key or a value may start.
func (s *suggestions) afterTyping(r rune) {
	doc := s.editor.doc
	before := doc.Text()[:doc.Selection().Cursor]
	isInWord := unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-./", r)

	switch {
	case s.isOpen() && isInWord:
		s.filter()
	case isInWord || r == '"' || strings.HasSuffix(before, ": "):
		s.open()
	default:
		s.close()
	}
}

// open finds what the schema allows at the cursor, in the background.
func (s *suggestions) open() {
	s.close()
	e := s.editor
	if e.schema == nil {
		return
	}

	request := s.request
	schema := e.schema
	language := e.doc.Language()
	text := e.Text()
	cursor := e.doc.Selection().Cursor

	s.searches.Replace(func(context.Context) func() {
		completion := complete.At(schema, language, text, cursor)

		return func() {
			if request == s.request && text == e.Text() {
				s.completion = completion
				s.filter()
			}
		}
	})
}

func (s *suggestions) close() {
	s.request++
	s.completion = complete.Completion{}
	if s.isOpen() {
		s.matching = nil
		s.editor.area.Float(nil, nil)
	}
}

// followChange keeps the word up to date with the edits inside it. Any other edit closes the list.
func (s *suggestions) followChange(change textedit.Change) {
	word := &s.completion.Word
	if change.Start < word.Start || change.OldEnd > word.End {
		s.close()
		return
	}
	word.End += change.NewEnd - change.OldEnd
}

// filter lists the suggestions that fit the word up to the cursor. One that is typed out in full closes the list, so
// that Enter starts a new line.
func (s *suggestions) filter() {
	doc := s.editor.doc
	word := s.completion.Word
	cursor := doc.Selection().Cursor
	if len(s.completion.Suggestions) == 0 || cursor < word.Start || cursor > word.End {
		s.close()
		return
	}

	matching := s.completion.Matching(doc.Slice(textedit.Range{Start: word.Start, End: cursor}))
	isTyped := func(suggestion complete.Suggestion) bool { return suggestion.Text == doc.Slice(word) }
	if len(matching) == 0 || (cursor == word.End && slices.ContainsFunc(matching, isTyped)) {
		s.close()
		return
	}

	s.matching = matching
	s.first = 0
	s.selected = 0
	s.editor.area.Float(s, s.anchor)
}

func (s *suggestions) anchor() kit.Rect {
	start := s.completion.Word.Start
	r := s.editor.area.areaAt(s.editor.doc.RowAt(start), start)
	r.X -= suggestionsPadding + theme.Spacing
	return r
}

func (s *suggestions) handleKey(key fyne.KeyName) bool {
	if !s.isOpen() {
		return false
	}

	switch key {
	case fyne.KeyUp:
		s.selectRow((s.selected + len(s.matching) - 1) % len(s.matching))
	case fyne.KeyDown:
		s.selectRow((s.selected + 1) % len(s.matching))
	case fyne.KeyReturn, fyne.KeyEnter, fyne.KeyTab:
		s.accept()
	case fyne.KeyEscape:
		s.close()
	default:
		return false
	}
	return true
}

func (s *suggestions) selectRow(index int) {
	s.selected = min(max(index, 0), len(s.matching)-1)
	s.first = min(max(s.first, s.selected-maxSuggestionRows+1), s.selected)
	s.Refresh()
}

// accept puts the selected suggestion in place of the word. After a key, it goes on to that key's values.
func (s *suggestions) accept() {
	chosen := s.matching[s.selected]
	word := s.completion.Word
	s.close()

	s.editor.area.edit(func() { s.editor.doc.Replace(word, chosen.Text) })
	if chosen.IsKey && strings.HasSuffix(chosen.Text, " ") {
		s.open()
	}
}

func (s *suggestions) shownRows() int { return min(len(s.matching), maxSuggestionRows) }

// Width implements kit.View.
func (s *suggestions) Width() float32 {
	const margins = 2*suggestionsPadding + 5*theme.Spacing

	var widest float32
	for _, suggestion := range s.matching[:s.shownRows()] {
		label := kit.TextWidth(human.Line(suggestion.Label, maxMessageLength), theme.Code)
		note := kit.TextWidth(human.Line(suggestion.Note, maxMessageLength), theme.Caption)
		description := kit.TextWidth(human.Line(suggestion.Description, maxMessageLength), theme.Caption)
		widest = max(widest, label+note, description)
	}
	return min(max(widest+margins, minSuggestionsWidth), maxSuggestionsWidth)
}

// HeightFor implements kit.View.
func (s *suggestions) HeightFor(float32) float32 {
	rows := s.shownRows()
	if s.isOpen() && s.matching[s.selected].Description != "" {
		rows++
	}
	return float32(rows)*suggestionHeight + 2*suggestionsPadding
}

// Draw implements kit.View.
func (s *suggestions) Draw(p *kit.Pen, size fyne.Size) {
	if !s.isOpen() { // Fyne may lay the list out once more before the redraw that removes it.
		return
	}

	row := kit.Bounds(size).Inset(suggestionsPadding, suggestionsPadding)
	row.H = suggestionHeight

	for i := s.first; i < s.first+s.shownRows(); i++ {
		if i == s.selected {
			p.Fill(row, theme.Selected, theme.Radius)
		}

		text := row.Inset(theme.Spacing, 0)
		text.CutLeft(p.Text(text, human.Line(s.matching[i].Label, maxMessageLength), theme.Code) + theme.Spacing)
		p.TextRight(text, human.Line(s.matching[i].Note, maxMessageLength), theme.Caption)
		row.Y += suggestionHeight
	}

	if description := s.matching[s.selected].Description; description != "" {
		row.Y += 2
		p.Fill(kit.Rect{Y: row.Y, W: size.Width, H: 1}, theme.Border, 0)
		p.Text(row.Inset(theme.Spacing, 0), human.Line(description, maxMessageLength), theme.Caption)
	}
}

// MouseDown implements desktop.Mouseable. Fyne takes the focus away right after it, so it cannot wait for the click.
func (s *suggestions) MouseDown(event *desktop.MouseEvent) {
	row := int(event.Position.Y-suggestionsPadding) / suggestionHeight
	if !s.isOpen() || row >= s.shownRows() {
		loop.Post(s.editor.area.TakeFocus)
		return
	}

	s.selected = s.first + row
	isKey := s.matching[s.selected].IsKey
	s.accept()

	loop.Post(func() {
		s.editor.area.TakeFocus()
		if isKey {
			s.open()
		}
	})
}

// MouseUp implements desktop.Mouseable.
func (s *suggestions) MouseUp(*desktop.MouseEvent) {}

// Scrolled implements fyne.Scrollable.
func (s *suggestions) Scrolled(event *fyne.ScrollEvent) {
	switch {
	case !s.isOpen():
	case event.Scrolled.DY > 0:
		s.selectRow(s.first - 1)
	case event.Scrolled.DY < 0:
		s.selectRow(s.first + maxSuggestionRows)
	}
}
