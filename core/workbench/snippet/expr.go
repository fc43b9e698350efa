package snippet

import "strings"

// maxColumns is that of the usual formatters for Python and JavaScript, or near it.
const maxColumns = 88

// expr is an expression that goes on one line if it fits, and otherwise has a line for each item.
type expr struct {
	// head is all of it, unless it has items.
	head  string
	items []expr
	tail  string
	// padding is inside the brackets of an expression on one line.
	padding string
	// width is that of the expression on one line.
	width int
}

// shownTab is as wide as a tab is usually shown.
const shownTab = "    "

func atom(code string) expr { return expr{head: code, width: len(code)} }

// group leaves out the items that are zero.
func group(head, padding, tail string, items ...expr) expr {
	e := expr{head: head, tail: tail, padding: padding, width: len(head) + 2*len(padding) + len(tail)}
	for _, item := range items {
		if !item.isZero() {
			e.items = append(e.items, item)
			e.width += item.width + len(", ")
		}
	}

	if e.items == nil {
		return atom(head + tail)
	}

	return e
}

func (e expr) isZero() bool { return e.head == "" }

// within puts code around an expression, unless that is zero.
func (e expr) within(before, after string) expr {
	if e.isZero() {
		return e
	}

	e.head = before + e.head
	e.tail += after
	e.width += len(before) + len(after)

	return e
}

// broken returns the expression with a line for each item, however short it is.
func (e expr) broken() expr {
	e.width += maxColumns
	return e
}

// layOut returns the expression as a statement that is indented some number of times.
func (e expr) layOut(indent string, depth int) string {
	var out strings.Builder
	out.WriteString(strings.Repeat(indent, depth))
	e.write(&out, indent, depth)

	return out.String()
}

func (e expr) write(out *strings.Builder, indent string, depth int) {
	out.WriteString(e.head)
	defer out.WriteString(e.tail)

	if e.items == nil {
		return
	}

	if depth*len(strings.ReplaceAll(indent, "\t", shownTab))+e.width <= maxColumns {
		separator := e.padding
		for _, item := range e.items {
			out.WriteString(separator)
			item.write(out, indent, 0)
			separator = ", "
		}
		out.WriteString(e.padding)

		return
	}

	for _, item := range e.items {
		out.WriteString("\n" + strings.Repeat(indent, depth+1))
		item.write(out, indent, depth+1)
		out.WriteString(",")
	}
	out.WriteString("\n" + strings.Repeat(indent, depth))
}
