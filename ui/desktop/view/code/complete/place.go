package complete

import (
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/ui/desktop/view/code/syntax"
	"a2adesk/ui/desktop/view/code/textedit"
)

// place says where a cursor is in a JSON or YAML text, which is usually unfinished.
type place struct {
	// word is the key or the value that the cursor is in. It may be empty.
	word textedit.Range
	// path leads to the object that a key would go in, or to the value.
	path []step
	// takesKey and takesValue are both set at the start of a YAML line, where either may follow.
	takesKey   bool
	takesValue bool
	// siblings are the keys that the object already has.
	siblings map[string]bool
}

// step is a member's key or an item's index.
type step struct {
	key    string
	index  int
	isItem bool
}

// container is an object or a list that is open.
type container struct {
	step
	keys map[string]bool
	// inBrackets is set for all of JSON. Otherwise the container lasts while lines start at its column or beyond.
	inBrackets bool
	column     int
	// inValue is set from a member's colon to its comma, or without brackets to the end of the line.
	inValue bool
}

// walker follows the nesting of a text, token by token.
type walker struct {
	text    string
	scanner syntax.Scanner
	open    []*container
}

// placeAt reports false in a comment or a YAML block of text.
func placeAt(language *syntax.Language, text string, cursor int) (place, bool) {
	w := &walker{text: text, scanner: language.Scanner()}
	word := textedit.Range{Start: cursor, End: cursor}
	column := 0

	for w.scanner.Offset < cursor {
		column = w.scanner.Column()
		token := w.scanner.Next(text)
		isProse := token.Kind == syntax.Comment || (token.Kind == syntax.String && w.scanner.InBlock())
		if token.End >= cursor && isProse {
			return place{}, false
		}
		if token.End >= cursor && isScalar(token.Kind) {
			word = wordRange(text, token, cursor)
			break
		}

		w.take(token, column)
		column = w.scanner.Column() - (token.End - cursor)
	}

	p := w.placeOf(word, column, language)
	if p.takesKey {
		p.siblings = w.finishObject()
	}
	return p, true
}

func isScalar(kind syntax.Kind) bool {
	return kind != syntax.Space && kind != syntax.Punctuation && kind != syntax.Bracket && kind != syntax.Comment
}

// wordRange returns a token's range. A string that is never closed ends at the cursor, not with its line.
func wordRange(text string, token syntax.Token, cursor int) textedit.Range {
	word := text[token.Start:token.End]
	if word[0] == '"' && (len(word) == 1 || !strings.HasSuffix(word, `"`)) {
		return textedit.Range{Start: token.Start, End: cursor}
	}
	return textedit.Range{Start: token.Start, End: token.End}
}

func (w *walker) top() *container {
	if len(w.open) == 0 {
		return nil
	}
	return w.open[len(w.open)-1]
}

func (w *walker) inBrackets() bool { return w.top() != nil && w.top().inBrackets }

func (w *walker) placeOf(word textedit.Range, column int, language *syntax.Language) place {
	p := place{word: word}
	top := w.top()

	switch {
	case w.inBrackets():
		p.takesKey = !top.isItem && !top.inValue
		p.takesValue = !p.takesKey
	case language == syntax.JSON || (top != nil && top.inValue):
		p.takesValue = true
	default:
		w.enterBlock(column, false)
		p.takesKey = true
		p.takesValue = true
	}

	for _, c := range w.open {
		p.path = append(p.path, c.step)
	}
	if p.takesKey {
		p.path = p.path[:len(p.path)-1]
	}
	return p
}

// finishObject reads to the end of the innermost container, and returns its keys.
func (w *walker) finishObject() map[string]bool {
	object := w.top()
	depth := len(w.open)

	for w.scanner.Offset < len(w.text) && len(w.open) >= depth && w.open[depth-1] == object {
		column := w.scanner.Column()
		w.take(w.scanner.Next(w.text), column)
	}
	return object.keys
}

// take follows one token, which starts at a column.
func (w *walker) take(token syntax.Token, column int) {
	first := w.text[token.Start]
	top := w.top()

	switch {
	case token.Kind == syntax.Key:
		if !w.inBrackets() {
			w.enterBlock(column, false)
		}
		w.top().name(w.text[token.Start:token.End])
	case token.Kind == syntax.Bracket && (first == '{' || first == '['):
		w.open = append(w.open, &container{step: step{isItem: first == '['}, inBrackets: true})
	case token.Kind == syntax.Bracket && w.inBrackets():
		w.open = w.open[:len(w.open)-1]
	case token.Kind == syntax.Punctuation && first == '-' && !w.inBrackets():
		w.enterBlock(column, true)
	case top == nil:
	case token.Kind == syntax.Punctuation && first == ':':
		top.inValue = true
	case token.Kind == syntax.Punctuation && first == ',':
		top.inValue = false
		top.index++
	case first == '\n' && !top.inBrackets:
		top.inValue = false
	}
}

// enterBlock starts a YAML key or item at a column, in the container that is there or in a new one.
func (w *walker) enterBlock(column int, isItem bool) {
	for top := w.top(); top != nil; top = w.top() {
		if top.column == column && top.isItem == isItem {
			top.index++
			return
		}

		// A list may start at the column of the key that holds it.
		if top.column < column || (top.column == column && isItem) {
			break
		}
		w.open = w.open[:len(w.open)-1]
	}

	w.open = append(w.open, &container{step: step{isItem: isItem}, column: column})
}

func (c *container) name(written string) {
	c.key = unquote(written)
	if c.keys == nil {
		c.keys = map[string]bool{}
	}
	c.keys[c.key] = true
}

// unquote returns the content of a string that may lack either quote.
func unquote(written string) string {
	for _, quote := range []string{`"`, "'"} {
		if inside, isQuoted := strings.CutPrefix(written, quote); isQuoted {
			return jsondoc.Unescape(strings.TrimSuffix(inside, quote))
		}
	}
	return written
}
