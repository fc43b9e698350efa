package textedit

import (
	"slices"
	"strings"

	"a2adesk/ui/desktop/view/code/syntax"
)

// indentUnit is one level of indentation.
const indentUnit = "  "

// Type types a character. An opening bracket or quote brings its closer, which typing the closer then steps over.
func (d *Document) Type(r rune) {
	typed := string(r)
	selected := d.selection.Range()
	closer := closerOf(typed[0])

	switch {
	case d.language == syntax.Plain:
		d.typeOver(selected, typed)
	case closer != "" && !selected.IsEmpty() && !strings.Contains(d.Slice(selected), "\n") && !d.selectsAll():
		inside := Selection{Anchor: selected.Start + 1, Cursor: selected.End + 1}
		d.edit(selected, typed+d.Slice(selected)+closer, inside, separateEdit)
	case d.isAtAddedCloser() && strings.HasPrefix(d.text[selected.End:], typed) && !d.isAfterEscape():
		d.forgetClosersBefore(selected.End + 1)
		d.setSelection(cursorAt(selected.End + 1))
	case closer != "" && d.startsValue(selected):
		d.edit(selected, typed+closer, cursorAt(selected.Start+1), typingEdit)
		d.closers = append(d.closers, len(d.text)-d.selection.Cursor)
	case r == '}' || r == ']':
		d.typeCloser(selected, typed)
	default:
		d.typeOver(selected, typed)
	}
}

func (d *Document) typeOver(r Range, text string) {
	d.edit(r, text, cursorAt(r.Start+len(text)), typingEdit)
}

func (d *Document) selectsAll() bool { return d.selection.Range() == Range{End: len(d.text)} }

// typeCloser lines a bracket that starts a line up with the line of its opener.
func (d *Document) typeCloser(selected Range, closer string) {
	line := d.LineAt(selected.Start)
	if strings.TrimSpace(d.text[line.Start:selected.Start]) == "" {
		if opener, found := d.openerBefore(line.Start); found {
			selected.Start = line.Start
			closer = indentation(d.Slice(d.LineAt(opener))) + closer
		}
	}

	d.typeOver(selected, closer)
}

// startsValue reports whether what replaces a range would stand alone, outside any string or comment.
func (d *Document) startsValue(r Range) bool {
	if r.End < len(d.text) && !strings.ContainsRune(" \t\r\n,:}]", rune(d.text[r.End])) {
		return false
	}

	before := d.tokenAt(r.Start - 1).Kind
	return before == syntax.Space || before == syntax.Punctuation || before == syntax.Bracket
}

func (d *Document) isAfterEscape() bool {
	before := d.text[:d.selection.Cursor]
	return (len(before)-len(strings.TrimRight(before, `\`)))%2 == 1
}

func (d *Document) isAtAddedCloser() bool {
	return d.selection.Range().IsEmpty() && slices.Contains(d.closers, len(d.text)-d.selection.Cursor)
}

func (d *Document) forgetClosersBefore(offset int) {
	d.closers = slices.DeleteFunc(d.closers, func(fromEnd int) bool { return len(d.text)-fromEnd < offset })
}

// Delete deletes the selection, or else the text that a motion would pass.
func (d *Document) Delete(motion Motion) {
	if selected := d.selection.Range(); !selected.IsEmpty() {
		d.Replace(selected, "")
		return
	}

	cursor := d.selection.Cursor
	r := Selection{Anchor: cursor, Cursor: d.destination(motion)}.Range()
	if motion == Left && cursor > 0 {
		before := d.text[d.LineAt(cursor).Start:cursor]
		closer := closerOf(d.text[cursor-1])
		isEmptyPair := closer != "" && strings.HasPrefix(d.text[cursor:], closer) && !strings.HasSuffix(before, `\"`)

		switch {
		case d.isAtAddedCloser() && isEmptyPair:
			r.End++
		case before != "" && strings.TrimLeft(before, " ") == "":
			r.Start = cursor - 1 - (len(before)-1)%len(indentUnit)
		}
	}

	d.edit(r, "", cursorAt(r.Start), deletingEdit)
}

// BreakLine starts a new line, indented as the text before it calls for.
func (d *Document) BreakLine() {
	selected := d.selection.Range()
	line := d.LineAt(selected.Start)
	before := strings.TrimRight(d.text[line.Start:selected.Start], " \t")
	indent := indentation(d.text[line.Start:selected.Start])
	last := d.tokenAt(line.Start + len(before) - 1)

	if d.language != syntax.Plain {
		selected.End += len(indentation(d.text[selected.End:]))
	}

	after := ""
	switch {
	case before == "":
	case last.Kind == syntax.Bracket && closerOf(d.text[last.Start]) != "":
		if strings.HasPrefix(d.text[selected.End:], closerOf(d.text[last.Start])) {
			after = "\n" + indent
		}
		indent += indentUnit
	case d.language == syntax.YAML:
		indent = d.yamlIndentAfter(Range{Start: line.Start, End: line.Start + len(before)}, last)
	}

	d.edit(selected, "\n"+indent+after, cursorAt(selected.Start+1+len(indent)), separateEdit)
}

// yamlIndentAfter returns the indentation for what follows a line: under its key, and further in if the key's value
// has yet to come.
func (d *Document) yamlIndentAfter(line Range, last syntax.Token) string {
	indent := indentation(d.Slice(line))
	for token := range d.Tokens(line) {
		if token.Kind == syntax.Bracket {
			break
		}
		if token.Kind == syntax.Key {
			indent = strings.Repeat(" ", token.Start-line.Start)
			break
		}
	}

	if last.Kind == syntax.Punctuation && d.text[last.Start] != ',' {
		return indent + indentUnit
	}
	return indent
}

// Indent moves the selected lines in by one level. With no selection, it types spaces up to the next level.
func (d *Document) Indent() {
	selected := d.selection.Range()
	if selected.IsEmpty() {
		column := selected.Start - d.LineAt(selected.Start).Start
		d.typeOver(selected, indentUnit[column%len(indentUnit):])
		return
	}

	d.changeLines(func(line string) string {
		if strings.TrimSpace(line) == "" {
			return line
		}
		return indentUnit + line
	})
}

// Outdent moves the selected lines out by one level.
func (d *Document) Outdent() {
	d.changeLines(func(line string) string {
		for _, prefix := range []string{indentUnit, " ", "\t"} {
			if rest, found := strings.CutPrefix(line, prefix); found {
				return rest
			}
		}
		return line
	})
}

// changeLines changes the start of each line that the selection touches, and keeps the same text selected.
func (d *Document) changeLines(change func(line string) string) {
	selected := d.selection.Range()
	last := max(selected.End-1, selected.Start) // A selection that ends at the start of a line leaves that line out.
	lines := Range{Start: d.LineAt(selected.Start).Start, End: d.WholeLineAt(last).End}

	var changed strings.Builder
	selection := d.selection
	start := lines.Start
	for line := range strings.Lines(d.Slice(lines)) {
		replacement := change(line)
		changed.WriteString(replacement)

		growth := len(replacement) - len(line)
		selection.Anchor += shiftInLine(d.selection.Anchor-start, growth)
		selection.Cursor += shiftInLine(d.selection.Cursor-start, growth)
		start += len(line)
	}

	d.edit(lines, changed.String(), selection, separateEdit)
}

// shiftInLine returns how far a position moves when a line that starts some bytes before it grows at its start.
func shiftInLine(distance, growth int) int {
	if distance <= 0 {
		return 0
	}
	return max(growth, -distance)
}
