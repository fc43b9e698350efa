package jsondoc

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Position is where a value stands in a text. That of an object's member starts at its key.
type Position struct {
	// Line and Column count from 1, and columns count characters.
	Line, Column int
	// Start and End are offsets in bytes.
	Start, End int
}

// Positions finds what each pointer names, in one pass over a text such as FileText gives. A pointer
// that names nothing gets the nearest value above it. In a text that is not JSON, all are zero.
func Positions(text string, pointers []string) []Position {
	root := new(sought)
	paths := make([][]string, len(pointers))
	for i, pointer := range pointers {
		paths[i] = Keys(pointer)
		root.add(paths[i])
	}

	var r Reader
	r.Reset(text)
	root.find(&r, r.Mark())
	positions := make([]Position, len(pointers))
	if r.Finish() != nil {
		return positions
	}

	inOrder := make([]*Position, len(pointers))
	for i, path := range paths {
		found := root.nearest(path)
		positions[i], inOrder[i] = Position{Start: found.start, End: found.end}, &positions[i]
	}

	slices.SortFunc(inOrder, func(a, b *Position) int { return a.Start - b.Start })
	last := textStart
	for _, position := range inOrder {
		last = last.advance(text, position.Start)
		position.Line = last.Line
		position.Column = last.Column
	}

	return positions
}

var textStart = Position{Line: 1, Column: 1}

// advance counts lines and columns on to a later offset.
func (p Position) advance(text string, offset int) Position {
	passed := text[p.Start:offset]
	if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
		p.Line = p.Line + strings.Count(passed, "\n")
		p.Column = 1
		passed = passed[last+1:]
	}
	return Position{Line: p.Line, Column: p.Column + utf8.RuneCountInString(passed), Start: offset}
}

// sought is a tree of the pointers that are looked for.
type sought struct {
	below      map[string]*sought
	start, end int
}

func (s *sought) add(path []string) {
	for _, key := range path {
		if s.below == nil {
			s.below = map[string]*sought{}
		}
		if s.below[key] == nil {
			s.below[key] = new(sought)
		}

		s = s.below[key]
	}
}

// find reads the next value, whose member began after a mark.
func (s *sought) find(r *Reader, mark int) {
	if s == nil {
		r.Raw()
		return
	}

	switch r.Peek() {
	case Object:
		next := r.Mark() + strings.IndexByte(r.text[r.Mark():], '{') + 1
		for key := range r.Members {
			s.below[key].find(r, next)
			next = r.Mark()
		}
	case Array:
		for i := range r.Items {
			s.below[strconv.Itoa(i)].find(r, r.Mark())
		}
	default:
		r.Raw()
	}

	s.start = r.Mark() - len(r.Since(mark))
	s.end = r.Mark()
}

func (s *sought) nearest(path []string) *sought {
	for _, key := range path {
		// What starts earlier was under an earlier copy of a repeated key, and the last copy counts.
		if s.below[key].start <= s.start {
			break
		}
		s = s.below[key]
	}
	return s
}
