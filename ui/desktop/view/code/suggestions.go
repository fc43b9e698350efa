package code

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/view/code/complete"
	"a2adesk/ui/desktop/view/code/textedit"
)

// suggestions finds the completions at an editor's cursor, and keeps their list up to date.
type suggestions struct {
	editor *Editor
	list   *kit.SuggestionList

	completion complete.Completion
	// request counts the searches, so that one which is no longer wanted can be ignored.
	request  int
	searches loop.Queue
	// hasAcceptedKey is set if the last suggestion to be accepted was a key.
	hasAcceptedKey bool
}

func newSuggestions(e *Editor) *suggestions {
	s := &suggestions{editor: e, list: kit.NewSuggestionList(e.area)}
	s.list.OnDismissed = s.close
	s.list.OnClicked = func() { loop.Post(s.resumeAfterClick) }
	return s
}

func (s *suggestions) isOpen() bool { return s.list.IsOpen() }

// afterTyping narrows the list, or opens it where a key or a value may start.
func (s *suggestions) afterTyping(r rune) {
	doc := s.editor.doc
	before := doc.Text()[:doc.Selection().Cursor]
	isInWord := unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-./", r)

	switch {
	case s.suggestVariables():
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
	if s.suggestVariables() || e.schema == nil {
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
	s.list.Close()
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
	if s.suggestVariables() {
		return
	}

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

	rows := make([]kit.Suggestion, len(matching))
	for i, each := range matching {
		rows[i] = kit.Suggestion{Label: each.Label, Note: each.Note, Description: each.Description}
	}

	s.list.OnAccepted = func(index int) { s.accept(s.completion.Word, matching[index]) }
	s.list.Open(rows, func() kit.Rect { return s.areaAt(s.completion.Word.Start) })
}

func (s *suggestions) areaAt(offset int) kit.Rect {
	return s.editor.area.areaAt(s.editor.doc.RowAt(offset), offset)
}

// accept puts a suggestion in place of a word. After a key, it goes on to that key's values.
func (s *suggestions) accept(word textedit.Range, chosen complete.Suggestion) {
	s.close()
	s.hasAcceptedKey = chosen.IsKey

	s.editor.area.edit(func() { s.editor.doc.Replace(word, chosen.Text) })
	if chosen.IsKey && strings.HasSuffix(chosen.Text, " ") {
		s.open()
	}
}

func (s *suggestions) resumeAfterClick() {
	s.editor.area.TakeFocus()
	if s.hasAcceptedKey {
		s.open()
	}
}
