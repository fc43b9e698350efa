package textedit

import (
	"slices"
	"strings"

	"a2adesk/ui/desktop/view/code/syntax"
)

// foldLookahead is how far below a line its first child is looked for.
const foldLookahead = 2048

// hiddenRows yields the ranges of rows that the outermost folds hide, from the top down.
func (d *Document) hiddenRows(yield func(Range) bool) {
	end := -1
	for _, fold := range d.folds {
		if fold.End <= end {
			continue
		}

		rows := Range{Start: d.rowIndex(fold.Start), End: d.rowIndex(fold.End) + 1}
		if fold.Start <= end {
			rows.Start = d.rowIndex(end) + 1
		}
		end = fold.End

		if !yield(rows) {
			return
		}
	}
}

// IsFolded reports whether the lines under the one that holds an offset are folded away.
func (d *Document) IsFolded(offset int) bool { return d.foldUnder(offset) >= 0 }

// LineWithFoldAt is like LineAt, but goes on to the end of any fold under the line.
func (d *Document) LineWithFoldAt(offset int) Range {
	line := d.LineAt(offset)
	if index := d.foldUnder(offset); index >= 0 {
		line.End = d.folds[index].End
	}
	return line
}

// foldUnder returns the index of the fold that starts on the line after an offset, or -1.
func (d *Document) foldUnder(offset int) int {
	if len(d.folds) == 0 {
		return -1
	}

	length := strings.IndexByte(d.text[offset:], '\n')
	return slices.IndexFunc(d.folds, func(fold Range) bool { return length >= 0 && fold.Start == offset+length+1 })
}

// CanFold reports whether the line that starts at an offset has lines under it that are indented further.
func (d *Document) CanFold(lineStart int) bool {
	return !d.children(lineStart, foldLookahead).IsEmpty()
}

// children returns the lines that belong under the one at an offset, looking no further than some bytes.
func (d *Document) children(lineStart, limit int) Range {
	header, below, _ := strings.Cut(d.text[lineStart:], "\n")
	if d.language == syntax.Plain || strings.TrimSpace(header) == "" {
		return Range{}
	}

	depth := len(indentation(header))
	takesItems := d.language == syntax.YAML && !isItem(header) && strings.HasSuffix(strings.TrimSpace(header), ":")

	offset := lineStart + len(header) + 1
	children := Range{Start: offset, End: offset}
	for line := range strings.Lines(below[:min(len(below), limit)]) {
		if strings.TrimSpace(line) != "" {
			indent := len(indentation(line))
			isOwnItem := takesItems && indent == depth && isItem(line)
			if indent <= depth && !isOwnItem {
				break
			}
			children.End = offset + len(firstLine(line))
		}
		offset += len(line)
	}

	return children
}

// isItem reports whether a line starts an item of a YAML list.
func isItem(line string) bool {
	line = strings.TrimSpace(line)
	return line == "-" || strings.HasPrefix(line, "- ")
}

// ToggleFold hides the lines under the one that holds an offset, or shows them again.
func (d *Document) ToggleFold(offset int) {
	if index := d.foldUnder(offset); index >= 0 {
		d.folds = slices.Delete(d.folds, index, index+1)
		return
	}

	line := d.LineAt(offset)
	fold := d.children(line.Start, len(d.text))
	if fold.IsEmpty() {
		return
	}

	if hides(fold, d.selection.Cursor) {
		d.Select(cursorAt(line.End))
	}
	d.folds = append(d.folds, fold)
	slices.SortFunc(d.folds, func(a, b Range) int { return a.Start - b.Start })
}

// FoldAtCursor folds the cursor's line, or else the nearest line that the cursor is under.
func (d *Document) FoldAtCursor() {
	cursor := d.selection.Cursor
	line := d.LineAt(cursor)
	if d.CanFold(line.Start) && !d.IsFolded(line.Start) {
		d.ToggleFold(line.Start)
		return
	}

	depth := len(indentation(d.Slice(line)))
	for line.Start > 0 {
		line = d.LineAt(line.Start - 1)
		text := d.Slice(line)
		mayBeParent := len(indentation(text)) < depth || strings.HasSuffix(text, ":")
		if mayBeParent && hides(d.children(line.Start, len(d.text)), cursor) {
			d.ToggleFold(line.Start)
			return
		}
	}
}

// HasFolds reports whether any line is folded.
func (d *Document) HasFolds() bool { return len(d.folds) > 0 }

// UnfoldAll shows every line.
func (d *Document) UnfoldAll() { d.folds = nil }

func hides(fold Range, offset int) bool {
	return !fold.IsEmpty() && offset >= fold.Start && offset <= fold.End
}

func (d *Document) unfoldAround(offset int) {
	d.folds = slices.DeleteFunc(d.folds, func(fold Range) bool { return hides(fold, offset) })
}

// moveFolds opens the folds that an edit touches, so that nothing changes unseen.
func (d *Document) moveFolds(change Change) {
	const lineBreak = len("\r\n")

	d.folds = slices.DeleteFunc(d.folds, func(fold Range) bool {
		return change.OldEnd >= fold.Start-lineBreak && change.Start < fold.End+lineBreak
	})
	for i, fold := range d.folds {
		d.folds[i] = change.Move(fold)
	}
}
