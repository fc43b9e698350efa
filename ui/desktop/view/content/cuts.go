package content

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
)

const (
	// usualWindow is how much text is parsed to find the end of a section. The cut is in its first three quarters,
	// so an emphasis or a link that is shorter than the last quarter is never cut.
	usualWindow = 4 << 10
	// maxWindow is the most that the parser gets at once. Some nestings take it quadratic time.
	maxWindow = 64 << 10
	// maxOpening is the longest table header or code fence that is repeated for each section.
	maxOpening = 4 << 10

	// midLine opens a section that starts inside a line. After a letter that is not ASCII, nothing starts a block.
	midLine = "ω"
)

// cut is the end of one section and the start of the next.
type cut struct {
	offset  int
	resumes resumption
}

// resumption is how a section goes on with the block in which the one before it ended.
type resumption struct {
	isInside bool
	// opening is put before the section, so that the parser is in such a block again. It is not shown.
	opening string
	// nextNumber is that of a list's next item.
	nextNumber int
}

// findCut returns the end of the section that has just been opened, and whether more text could not move it.
func findCut(source string, open section, window int) (end cut, isFinal bool) {
	rest := source[open.start:]
	if open.start >= maxMarkdownBytes && len(rest) > window {
		// Plain text looks the same wherever it is cut, so a huge one is taken in one piece.
		return cut{offset: plainCut(source, len(source)-window/2), resumes: resumption{isInside: true}}, true
	}

	for ; len(rest) > window; window *= 2 {
		opening := open.resumes.opening
		finder := cutFinder{
			source: []byte(opening + rest[:window]),
			after:  len(opening) + window/8,
			limit:  len(opening) + window*3/4,
		}

		root := markdownParser.Parse(text.NewReader(finder.source))
		open.resumes.renumber(root)

		if found, ok := finder.inDocument(root); ok {
			found.offset += open.start - len(opening)
			return found, true
		}
		if window >= maxWindow {
			return cut{offset: open.start + forcedCut(rest, window)}, true
		}
	}

	return cut{offset: len(source)}, false
}

// plainCut returns the nearest offset, at or before one, that is not inside a character or a line ending.
func plainCut(source string, offset int) int {
	for start := offset; start > offset-utf8.UTFMax; start-- {
		if utf8.RuneStart(source[start]) && source[start-1:start+1] != "\r\n" {
			return start
		}
	}
	return offset
}

// forcedCut ends a block that is too long to parse, at a line's end if there is one near.
func forcedCut(source string, window int) int {
	if lineEnd := strings.LastIndexByte(source[:window], '\n'); lineEnd > window/2 {
		return lineEnd + 1
	}
	return plainCut(source, window)
}

// cutFinder looks for the last place in a window at which parsing could start again. It must be past after, and
// not past limit.
type cutFinder struct {
	source []byte
	after  int
	limit  int
}

func (f cutFinder) lineStart(offset int) int {
	return bytes.LastIndexByte(f.source[:min(offset, len(f.source))], '\n') + 1
}

// linesFrom returns some lines, from the one that holds an offset.
func (f cutFinder) linesFrom(offset, count int) string {
	start := f.lineStart(offset)
	end := start
	for range count {
		end += bytes.IndexByte(f.source[end:], '\n') + 1
	}
	return string(f.source[start:end])
}

// lastChild returns the last child that starts within the limit, with its index and the start of its line.
func (f cutFinder) lastChild(parent ast.Node) (last ast.Node, index, start int) {
	i := 0
	for node := parent.FirstChild(); node != nil && node.Pos() <= f.limit; node = node.NextSibling() {
		if node.Pos() >= 0 {
			last = node
			index = i
		}
		i++
	}

	if last == nil {
		return nil, 0, 0
	}
	return last, index, f.lineStart(last.Pos())
}

func (f cutFinder) inDocument(root ast.Node) (cut, bool) {
	last, _, start := f.lastChild(root)
	if start > f.after {
		return cut{offset: start}, true
	}

	var inside cut
	switch last := last.(type) {
	case *ast.Paragraph:
		inside = f.inParagraph(last)
	case *ast.List:
		_, index, itemStart := f.lastChild(last)
		inside = cut{offset: itemStart, resumes: resumption{nextNumber: last.Start + index}}
	case *gfm.Table:
		inside = f.inTable(last)
	case *ast.FencedCodeBlock:
		inside = f.inCode(last)
	}

	inside.resumes.isInside = true
	return inside, inside.offset > f.after && len(inside.resumes.opening) <= maxOpening
}

func (f cutFinder) inTable(table *gfm.Table) cut {
	_, index, rowStart := f.lastChild(table)
	if index == 0 {
		return cut{}
	}
	return cut{offset: rowStart, resumes: resumption{opening: f.linesFrom(table.Pos(), 2)}}
}

func (f cutFinder) inCode(code *ast.FencedCodeBlock) cut {
	fence := f.linesFrom(code.Pos(), 1)

	for i := code.Lines().Len() - 1; i >= 0; i-- {
		line := code.Lines().At(i)
		if line.Start > f.limit {
			continue
		}

		if start := f.lineStart(line.Start); start > f.after {
			return cut{offset: start, resumes: resumption{opening: fence}}
		}
		return cut{offset: f.afterLetter(line, isInWordOrAtItsEnd), resumes: resumption{opening: fence + midLine}}
	}

	return cut{}
}

// inParagraph cuts outside any emphasis, link or code span. Some scripts have no spaces to cut at.
func (f cutFinder) inParagraph(paragraph *ast.Paragraph) cut {
	for _, mayFollow := range []func(rune) bool{isSpace, isInWordOrAtItsEnd} {
		for node := paragraph.LastChild(); node != nil; node = node.PreviousSibling() {
			plain, isPlain := node.(*ast.Text)
			if !isPlain {
				continue
			}

			if offset := f.afterLetter(plain.Segment, mayFollow); offset > 0 {
				return cut{offset: offset, resumes: resumption{opening: midLine}}
			}
		}
	}

	return cut{}
}

// afterLetter returns the last offset in a segment that is after a letter or a digit and before a suitable rune,
// or zero. No markup depends on what is across such a place.
func (f cutFinder) afterLetter(segment text.Segment, mayFollow func(rune) bool) int {
	for offset := min(segment.Stop-1, f.limit); offset >= segment.Start && offset > f.after; offset-- {
		before, _ := utf8.DecodeLastRune(f.source[:offset])
		after, _ := utf8.DecodeRune(f.source[offset:])
		if isLetterOrDigit(before) && mayFollow(after) {
			return offset
		}
	}

	return 0
}

func isSpace(r rune) bool { return r == ' ' }

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func isInWordOrAtItsEnd(r rune) bool { return isSpace(r) || isLetterOrDigit(r) || r == ',' }
