package yamldoc

import (
	"strings"

	"a2adesk/core/base/jsondoc"
)

// chunk is an entry of a block, as whole lines.
type chunk struct {
	entry
	isItem bool
	column int
	// The entry's own lines are from start to stop, with any deeper comments that follow. The comments right above
	// an item start at top. From gap to top are the blank lines and other comments since the previous entry.
	gap, top, start, stop int
}

func (d *document) chunksOf(n *node) []chunk {
	chunks := make([]chunk, len(n.entries))
	for i, e := range n.entries {
		c := chunk{entry: e, isItem: n.value.Kind() == jsondoc.Array, start: lineStart(d.text, e.head)}
		c.column = e.head - c.start
		c.stop = d.stopOf(e.end, c.column)

		if i > 0 {
			c.gap = chunks[i-1].stop
		}

		c.top = c.start
		for c.isItem && c.top > c.gap && d.startsLine(e.head) {
			above := lineStart(d.text, c.top-1)
			if !isComment(d.text[above:c.top]) {
				break
			}
			c.top = above
		}

		if i == 0 {
			c.gap = c.top
		}
		chunks[i] = c
	}
	return chunks
}

// stopOf returns the end of the line with an offset, or of the last following comment that is right of a column.
func (d *document) stopOf(offset, column int) int {
	stop := lineEnd(d.text, offset) + 1

	next := stop
	for line := range strings.Lines(d.text[stop:]) {
		next += len(line)
		if isComment(line) && indentOf(line) > column {
			stop = next
		} else if !isBlank(line) {
			break
		}
	}
	return stop
}

// rewrite returns the text of the whole document, changed to have another tree.
func (d *document) rewrite(want *jsondoc.Value) string {
	root := d.root
	switch {
	case root == nil:
		return d.text + d.newDocument(want)
	case root.form == flow && want.Kind() == root.value.Kind():
		return d.text[:root.start] + d.rewriteInFlow(root, want, true) + d.text[root.end:]
	case root.form == block && want.Kind() == root.value.Kind() && (want.Len() > 0 || want.Kind() == jsondoc.Object):
		lines, from, to := d.rewriteBlock(root, want)
		return d.text[:from] + lines + d.text[to:]
	default:
		return d.text[:lineStart(d.text, root.start)] + d.newDocument(want) + d.text[lineEnd(d.text, root.end)+1:]
	}
}

func (d *document) newDocument(v *jsondoc.Value) string {
	if v == nil || v.Len() > 0 {
		return d.block(v, 0)
	}
	return d.inFlow(v) + "\n"
}

// rewriteBlock returns the lines of a block that is changed to have another value of its kind, and the range of
// the text that they replace.
func (d *document) rewriteBlock(n *node, want *jsondoc.Value) (lines string, from, to int) {
	chunks := d.chunksOf(n)
	first := chunks[0]
	last := chunks[len(chunks)-1]

	places := d.placesOf(n, want)
	gaps, rest := d.gapsOf(chunks, places)

	// New items are set apart if the old ones are.
	separator := ""
	if last.isItem && strings.HasPrefix(d.text[last.gap:last.top], "\n") {
		separator = "\n"
	}

	var out strings.Builder
	for i, p := range places {
		gap := separator
		if p.origin > 0 {
			gap = gaps[p.origin]
		}
		if i == 0 {
			gap = strings.TrimLeft(gap, "\n")
		}
		out.WriteString(gap)

		switch {
		case p.origin != isNew:
			c := chunks[p.origin]
			out.WriteString(d.text[c.top:c.start] + d.rewriteEntry(c, p.Value))
		case first.isItem:
			out.WriteString(d.item(p.Value, first.column))
		default:
			out.WriteString(d.member(p.Member, first.column))
		}
	}

	// A comment that came above an outer dash could join a block scalar there.
	outerDashes := d.text[first.start:first.head]
	if d.isCautious && !isBlank(outerDashes) && isComment(out.String()) {
		return strings.TrimRight(outerDashes, " ") + "\n" + out.String() + rest, first.top, last.stop
	}
	return overlay(out.String(), outerDashes) + rest, first.top, last.stop
}

// gapsOf returns what goes above each old entry that stays, and after the last. A gap with a comment outlives its
// entry, as does the blank line above a group of keys.
func (d *document) gapsOf(chunks []chunk, places []place) (gaps []string, rest string) {
	stays := make([]bool, len(chunks))
	for _, p := range places {
		if p.origin != isNew {
			stays[p.origin] = true
		}
	}

	gaps = make([]string, len(chunks))
	for i, c := range chunks {
		gap := d.text[c.gap:c.top]
		if !isBlank(rest) {
			gap = rest + gap
		} else if gap == "" {
			gap = rest
		}

		rest = ""
		if stays[i] {
			gaps[i] = gap
		} else {
			rest = gap
		}
	}

	if isBlank(rest) {
		return gaps, ""
	}
	return gaps, strings.TrimRight(rest, "\n") + "\n"
}

// rewriteEntry returns an entry's own lines with another value. A dash of an outer list is left out of them.
func (d *document) rewriteEntry(c chunk, want *jsondoc.Value) string {
	return overlay(d.replaceValue(c, want), spaces(c.column))
}

func (d *document) replaceValue(c chunk, want *jsondoc.Value) string {
	n := c.node
	isSameKind := want.Kind() == n.value.Kind()

	switch {
	case isSame(n.value, want):
		return d.text[c.start:c.stop]
	case n.form == block && isSameKind && want.Len() > 0:
		lines, from, to := d.rewriteBlock(n, want)
		return d.text[c.start:from] + lines + d.text[to:c.stop]
	case n.form == flow && isSameKind && len(n.entries) > 0:
		return d.text[c.start:n.start] + d.rewriteInFlow(n, want, false) + d.text[n.end:c.stop]
	}

	head, comment, rest := d.around(c)
	if text, ok := d.inlineLike(c, want); ok {
		first, more, _ := strings.Cut(text+"\n", "\n")
		return head + first + comment + "\n" + more + rest
	}

	head = strings.TrimRight(head, " \t\n")
	if !c.isItem {
		return head + comment + "\n" + d.block(want, d.columnUnder(c.column, want)) + rest
	}

	lines := d.block(want, c.column+len(dash))
	if comment != "" || len(head) > c.column+1 {
		return head + comment + "\n" + lines + rest
	}
	return overlay(lines, head) + rest
}

// around returns what stays when an entry's value is replaced: the text before the value, the comment at the end of
// its line, and the comments below it.
func (d *document) around(c chunk) (head, comment, rest string) {
	n := c.node
	end := lineEnd(d.text, n.end)
	rest = d.text[end+1 : c.stop]

	switch n.form {
	case blockScalar:
		_, comment = d.headerOf(n)
		return d.text[c.start:n.start], comment, rest
	case omitted, block:
		comment = d.text[c.markEnd:lineEnd(d.text, c.markEnd)]
		if !isComment(comment) {
			comment = ""
		}
		return d.text[c.start:c.markEnd] + " ", comment, rest
	default:
		return d.text[c.start:n.start], d.text[n.end:end], rest
	}
}
