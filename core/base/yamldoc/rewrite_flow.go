package yamldoc

import (
	"strings"

	"a2adesk/core/base/jsondoc"
)

// rewriteInFlow returns the text that replaces a node in brackets, or one that has them. With mayBreak, a new list
// or object in a JSON file gets a line for each entry.
func (d *document) rewriteInFlow(n *node, want *jsondoc.Value, mayBreak bool) string {
	switch {
	case isSame(n.value, want):
		return d.text[n.start:n.end]
	case n.form == flow && n.value.Kind() == want.Kind() && len(n.entries) > 0 && want.Len() > 0:
		return d.rewriteFlow(n, want)
	case want.Kind() == jsondoc.String:
		return d.quoteLike(d.text[n.start], want.Str(), true)
	case mayBreak:
		return d.onLines(want, d.indentAt(n.start))
	default:
		return d.inFlow(want)
	}
}

func (d *document) indentAt(offset int) string {
	line := d.text[lineStart(d.text, offset):]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// flowGap is the text between two entries of a flow, or between an entry and a bracket, without its comma.
type flowGap struct {
	// trailing is the rest of the earlier entry's line, if the gap has a line end. leading is all else.
	trailing, leading string
}

// flowGapsOf returns the gap before each entry, and the one after the last.
func (d *document) flowGapsOf(n *node) []flowGap {
	var gaps []flowGap
	add := func(from, comma, to int) {
		text := d.text[from:to]
		if comma > 0 {
			text = d.text[from:comma] + d.text[comma+1:to]
		}

		cut := max(strings.IndexByte(text, '\n'), 0)
		gaps = append(gaps, flowGap{trailing: text[:cut], leading: text[cut:]})
	}

	from := n.start + 1
	comma := 0
	for _, e := range n.entries {
		add(from, comma, e.head)
		from = e.end
		comma = e.comma
	}

	add(from, comma, n.end-1)
	return gaps
}

// bare returns what leads up to an entry, without comments and blank lines.
func (g flowGap) bare() string { return g.leading[max(strings.LastIndexByte(g.leading, '\n'), 0):] }

func (d *document) rewriteFlow(n *node, want *jsondoc.Value) string {
	gaps := d.flowGapsOf(n)
	count := len(n.entries)

	usual := gaps[count-1].bare()
	if count == 1 && !strings.HasPrefix(usual, "\n") {
		usual = " "
	}

	var out strings.Builder
	out.WriteByte(d.text[n.start])

	// A comment ends its line, whatever follows it now.
	trailing := gaps[0].trailing
	writeGap := func(leading string) {
		if !isBlank(trailing) && !strings.HasPrefix(leading, "\n") {
			leading = "\n" + d.indentAt(n.start) + spaces(d.step)
		}
		out.WriteString(trailing + leading)
	}

	places := d.placesOf(n, want)
	for i, p := range places {
		switch {
		case i > 0 && p.origin > 0 && places[i-1].origin == p.origin-1:
			out.WriteString(d.text[n.entries[p.origin-1].end:n.entries[p.origin].head])
		case i > 0:
			out.WriteByte(',')
			writeGap(leadingOf(gaps, p.origin, usual))
		default:
			writeGap(leadingOf(gaps, p.origin, gaps[0].bare()))
		}

		out.WriteString(d.flowEntry(n, p, usual))

		trailing = ""
		if p.origin != isNew {
			trailing = gaps[p.origin+1].trailing
		}
	}

	if n.entries[count-1].comma > 0 {
		out.WriteByte(',')
	}
	writeGap(gaps[count].leading)
	out.WriteByte(d.text[n.end-1])
	return out.String()
}

// leadingOf returns the lines that led up to an old entry, if it started a line, and otherwise the usual space.
func leadingOf(gaps []flowGap, origin int, usual string) string {
	if origin != isNew && strings.HasPrefix(gaps[origin].leading, "\n") {
		return gaps[origin].leading
	}
	return usual
}

// flowEntry returns the text of one entry of a flow, whose entries usually follow the given space.
func (d *document) flowEntry(n *node, p place, usual string) string {
	indent, hasOwnLine := strings.CutPrefix(usual, "\n")

	if p.origin != isNew {
		e := n.entries[p.origin]
		head := d.text[e.head:e.start]
		if e.form == omitted && !isSame(e.value, p.Value) {
			head = d.text[e.head:e.keyEnd] + ": "
		}
		return head + d.rewriteInFlow(e.node, p.Value, hasOwnLine)
	}

	head := ""
	if n.value.Kind() == jsondoc.Object {
		head = d.quoteLike(d.text[n.entries[0].head], p.Key, true) + ": "
	}
	if hasOwnLine {
		return head + d.onLines(p.Value, indent)
	}
	return head + d.inFlow(p.Value)
}

// inFlow writes a value on one line.
func (s style) inFlow(v *jsondoc.Value) string {
	if v.Kind() == jsondoc.String {
		return s.quoteLike(0, v.Str(), true)
	}
	return s.bracket(v, "", " ", "", s.inFlow)
}

// onLines is like inFlow, but in a JSON file it gives each entry a line.
func (s style) onLines(v *jsondoc.Value, indent string) string {
	if !s.isJSON || v.Len() == 0 {
		return s.inFlow(v)
	}

	inner := indent + spaces(s.step)
	if strings.HasPrefix(indent, "\t") {
		inner = indent + "\t"
	}

	write := func(child *jsondoc.Value) string { return s.onLines(child, inner) }
	return s.bracket(v, "\n"+inner, "\n"+inner, "\n"+indent, write)
}

func (s style) bracket(v *jsondoc.Value, opening, between, closing string, write func(*jsondoc.Value) string) string {
	if v.Len() == 0 {
		return v.String()
	}

	var entries []string
	for _, item := range v.Items() {
		entries = append(entries, write(item))
	}
	for key, value := range v.EachMember {
		entries = append(entries, s.quoteLike(0, key, true)+": "+write(value))
	}

	text := opening + strings.Join(entries, ","+between) + closing
	if v.Kind() == jsondoc.Array {
		return "[" + text + "]"
	}
	return "{" + text + "}"
}
