package jsondoc

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Position is where a value is in a text. The position of an object's member starts at its key.
type Position struct {
	// Line and Column count from 1, and columns count characters.
	Line   int
	Column int
	// Start and End are offsets in bytes.
	Start int
	End   int
}

// Positions locates each pointer in one pass over a text that is already decoded. A pointer that names
// nothing gets the position of its nearest ancestor. If the text is not JSON, all positions are zero.
func Positions(text string, pointers []string) []Position {
	root := new(pointerNode)
	paths := make([][]string, len(pointers))
	for i, pointer := range pointers {
		paths[i] = SplitPointer(pointer)
		root.add(paths[i])
	}

	var r Reader
	r.Reset(text)
	root.locate(&r, r.Mark())

	positions := make([]Position, len(pointers))
	if r.Finish() != nil {
		return positions
	}

	inOrder := make([]*Position, len(pointers))
	for i, path := range paths {
		found := root.nearest(path)
		positions[i] = Position{Start: found.start, End: found.end}
		inOrder[i] = &positions[i]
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

// advance returns the position of a later offset, counting lines and columns from p.
func (p Position) advance(text string, offset int) Position {
	passed := text[p.Start:offset]
	if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
		p.Line += strings.Count(passed, "\n")
		p.Column = 1
		passed = passed[last+1:]
	}

	p.Column += utf8.RuneCountInString(passed)
	return Position{Line: p.Line, Column: p.Column, Start: offset}
}

// pointerNode is a node in the tree of the pointers to locate.
type pointerNode struct {
	children map[string]*pointerNode
	start    int
	end      int
}

func (n *pointerNode) add(path []string) {
	for _, key := range path {
		if n.children == nil {
			n.children = map[string]*pointerNode{}
		}
		if n.children[key] == nil {
			n.children[key] = new(pointerNode)
		}

		n = n.children[key]
	}
}

// locate reads the next value and records its offsets. For a member, mark is the offset before its key.
func (n *pointerNode) locate(r *Reader, mark int) {
	if n == nil {
		r.Raw()
		return
	}

	switch r.Peek() {
	case Object:
		next := r.Mark() + strings.IndexByte(r.text[r.Mark():], '{') + 1
		for key := range r.Members {
			n.children[key].locate(r, next)
			next = r.Mark()
		}
	case Array:
		for i := range r.Items {
			n.children[strconv.Itoa(i)].locate(r, r.Mark())
		}
	default:
		r.Raw()
	}

	n.start = r.Mark() - len(r.Since(mark))
	n.end = r.Mark()
}

// nearest returns the deepest node on a path that was found in the text.
func (n *pointerNode) nearest(path []string) *pointerNode {
	for _, key := range path {
		// A child that starts before its parent is missing, or was under an earlier copy of a repeated key.
		// Only the last copy counts.
		if n.children[key].start <= n.start {
			break
		}
		n = n.children[key]
	}
	return n
}
