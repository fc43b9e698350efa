package content

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

const (
	// maxSourceLineLength is how much of a line is shown. A file whose lines are this long on average
	// is indented first.
	maxSourceLineLength = 400
	// linesAboveMark is how many lines are in sight above the marked ones at first.
	linesAboveMark = 5
)

// MarkedSource shows a JSON file, scrolled to the value at a pointer and with that value's lines marked.
// The lines are numbered, unless the file had to be indented to be readable.
func MarkedSource(data []byte, pointer string, markColor theme.Color) kit.View {
	container := kit.Grow(kit.Column(0).PadEach(6, 0, 0, 0))

	loop.Go(func(context.Context) func() {
		file := newSourceFile(data, pointer, markColor)
		return func() { container.Set(kit.Grow(file.newList())) }
	})

	return container
}

// sourceFile is the lines of a JSON file, of which a range is marked.
type sourceFile struct {
	text     string
	lines    []string
	numbered bool

	firstMarked int
	lastMarked  int
	markColor   theme.Color
}

func newSourceFile(data []byte, pointer string, markColor theme.Color) *sourceFile {
	text, _ := jsondoc.DecodeText(data)
	isReadable := strings.Count(text, "\n") > len(text)/maxSourceLineLength
	if !isReadable {
		text = jsondoc.Indent(text)
	}

	position := jsondoc.Positions(text, []string{pointer})[0]
	first := strings.Count(text[:position.Start], "\n")

	// For the root, or for a value that is missing, only the line where it would start is marked.
	last := first
	doc, _ := jsondoc.Parse(text)
	if pointer != "" && doc.At(pointer) != nil {
		last += strings.Count(text[position.Start:position.End], "\n")
	}

	return &sourceFile{
		text:        text,
		lines:       slices.Collect(strings.Lines(text)),
		numbered:    isReadable,
		firstMarked: first,
		lastMarked:  last,
		markColor:   markColor,
	}
}

func (f *sourceFile) newList() *kit.List {
	list := kit.NewList(f.drawLine)
	list.RowHeight = theme.Code.LineHeight() + 2
	list.Menu = f.menuItems
	list.SetCount(len(f.lines))
	list.StartAt(max(f.firstMarked-linesAboveMark, 0))
	return list
}

func (f *sourceFile) drawLine(p *kit.Pen, i int, r kit.Rect) {
	if i >= f.firstMarked && i <= f.lastMarked {
		p.Fill(r, f.markColor.Tint(), 0)
	}

	r.CutLeft(theme.Spacing)
	if f.numbered {
		p.TextRight(r.CutLeft(38), strconv.Itoa(i+1), theme.ID)
	}
	r.CutLeft(12)

	line := strings.ReplaceAll(f.lines[i], "\t", "  ")
	p.JSON(r, human.Line(line, maxSourceLineLength))
}

func (f *sourceFile) menuItems(i int) []kit.MenuItem {
	return []kit.MenuItem{
		{Label: "Copy the line", Action: func() { kit.Copy(strings.TrimSpace(f.lines[i])) }},
		{Label: "Copy the card", Action: func() { kit.Copy(f.text) }},
	}
}
