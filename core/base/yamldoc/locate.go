package yamldoc

import (
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"

	"a2adesk/core/base/jsondoc"
)

// form is how a value is written.
type form uint8

const (
	omitted form = iota // The null of "key:".
	plain
	singleQuoted
	doubleQuoted
	blockScalar
	flow
	block
)

// node is a value with its place in the text.
type node struct {
	value      *jsondoc.Value
	form       form
	start, end int
	entries    []entry
}

// entry is a member of an object, or an item of a list.
type entry struct {
	*node
	key string
	// head is where the key or the dash starts. keyEnd follows the key, and markEnd the colon or the dash.
	head, keyEnd, markEnd int
	// comma is the offset of the comma that follows in a flow, or 0.
	comma int
}

// locator finds where each value starts and ends, by following the parser's tree through the text. The parser's own
// positions have no ends, and drift after some scalars.
type locator struct {
	text   string
	offset int
	// lost is the first offset at which the text was not what the tree led us to expect, plus one.
	lost int
}

func (l *locator) locate(source ast.Node, value *jsondoc.Value) *node {
	n := &node{value: value, start: l.offset, end: l.offset}
	if source.GetToken().Type == token.ImplicitNullType {
		return n
	}

	l.skipToValue()
	n.start = l.offset

	switch source := source.(type) {
	case *ast.MappingNode:
		l.locateEntries(n, source.IsFlowStyle, func(i int) entry {
			return l.locateMember(source.Values[i], value.Members()[i])
		})
	case *ast.SequenceNode:
		l.locateEntries(n, source.IsFlowStyle, func(i int) entry {
			return l.locateItem(source.Values[i], value.Item(i), source.IsFlowStyle)
		})
	case *ast.LiteralNode:
		n.form = blockScalar
		l.offset = lineEnd(l.text, l.offset)
		l.skipWords(value.Str())
		l.offset = lineEnd(l.text, l.offset)
	default:
		n.form = l.skipScalar(source.GetToken().Value)
	}

	n.end = l.offset
	return n
}

func (l *locator) locateEntries(n *node, isFlow bool, locateEntry func(index int) entry) {
	n.form = block
	if isFlow {
		n.form = flow
		l.expect("[{")
	}

	for i := range n.value.Len() {
		l.skipToValue()
		e := locateEntry(i)
		if isFlow && l.accept(",") {
			e.comma = l.offset - 1
		}
		n.entries = append(n.entries, e)
	}

	if isFlow {
		l.expect("]}")
	}
}

func (l *locator) locateMember(pair *ast.MappingValueNode, member jsondoc.Member) entry {
	e := entry{key: member.Key, head: l.offset}
	l.skipScalar(member.Key)
	e.keyEnd = l.offset

	l.accept(":") // A flow may have a key alone.
	e.markEnd = l.offset
	e.node = l.locate(pair.Value, member.Value)
	return e
}

func (l *locator) locateItem(item ast.Node, value *jsondoc.Value, isFlow bool) entry {
	e := entry{head: l.offset}
	if !isFlow {
		l.expect("-")
	}

	e.markEnd = l.offset
	e.node = l.locate(item, value)
	return e
}

func (l *locator) peek() byte {
	if l.offset >= len(l.text) {
		return 0
	}
	return l.text[l.offset]
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' }

func (l *locator) skipSpace() {
	for isSpace(l.peek()) {
		l.offset++
	}
}

// skipToValue skips spaces, comments and anchors.
func (l *locator) skipToValue() {
	for {
		l.skipSpace()

		switch l.peek() {
		case '#':
			l.offset = lineEnd(l.text, l.offset)
		case '&':
			l.offset += strings.IndexAny(l.text[l.offset:], " \t\n")
		default:
			return
		}
	}
}

// skipPreamble skips the directives and the marker that may start a document.
func (l *locator) skipPreamble() {
	for l.skipToValue(); l.peek() == '%'; l.skipToValue() {
		l.offset = lineEnd(l.text, l.offset)
	}

	const marker = "---"
	rest, ok := strings.CutPrefix(l.text[l.offset:], marker)
	if ok && isSpace(rest[0]) {
		l.offset += len(marker)
	}
}

// accept skips the next character if it is one of marks.
func (l *locator) accept(marks string) bool {
	before := l.offset
	l.skipToValue()
	if strings.IndexByte(marks, l.peek()) < 0 {
		l.offset = before
		return false
	}

	l.offset++
	return true
}

func (l *locator) expect(marks string) {
	if !l.accept(marks) {
		l.giveUp()
	}
}

func (l *locator) giveUp() {
	if l.lost == 0 {
		l.lost = l.offset + 1
	}
}

func (l *locator) skipScalar(content string) form {
	switch l.peek() {
	case '"':
		l.skipQuoted('"', `\`)
		return doubleQuoted
	case '\'':
		l.skipQuoted('\'', `''`)
		return singleQuoted
	default:
		l.skipWords(content)
		return plain
	}
}

// skipQuoted skips a text in quotes, in which an escape starts two bytes that do not end it.
func (l *locator) skipQuoted(quote byte, escape string) {
	for l.offset++; l.offset < len(l.text); l.offset++ {
		if strings.HasPrefix(l.text[l.offset:], escape) {
			l.offset++
		} else if l.peek() == quote {
			l.offset++
			return
		}
	}

	l.offset = len(l.text)
	l.giveUp()
}

// skipWords skips a scalar that has no escapes, whose text differs from its content only in white space.
func (l *locator) skipWords(content string) {
	for i := range len(content) {
		if isSpace(content[i]) {
			continue
		}

		l.skipSpace()
		if l.peek() != content[i] {
			l.giveUp()
			return
		}
		l.offset++
	}
}
