package content

import (
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

const (
	// maxBriefTables is how many of a data part's tables a brief shows.
	maxBriefTables = 3
	// maxBriefRows is how many of a table's rows a brief shows.
	maxBriefRows = 3
)

// Brief shows parts in little space, for a pane that holds several agents' answers. It shows their
// text and the first rows of their tables. A link says what is left out, and shows everything.
func Brief(parts []protocol.Part) kit.View {
	onlyFiles := !slices.ContainsFunc(parts, isNotFile)
	if len(parts) > maxParts || onlyFiles {
		return Parts(parts, false)
	}

	b := brief{
		column:  kit.Column(theme.Spacing),
		hasText: slices.ContainsFunc(parts, isNonBlankText),
	}
	for _, part := range parts {
		b.add(part)
	}

	if b.omitted == (omissions{}) {
		return b.column
	}
	return expandable(b.column, Parts(parts, false), b.omitted.label())
}

func isNotFile(part protocol.Part) bool { return part.Kind != protocol.FilePart }

func isNonBlankText(part protocol.Part) bool {
	return part.Kind == protocol.TextPart && strings.TrimSpace(part.Content) != ""
}

// expandable shows a short view, with a link that swaps it for the full one and back.
func expandable(short, full *kit.Box, expandLabel string) kit.View {
	toggle := kit.NewButton(kit.SmallLink, expandLabel, nil)
	toggle.OnTapped = func() {
		expand := short.Visible()
		short.SetShown(!expand)
		full.SetShown(expand)

		if expand {
			toggle.SetLabel("Show less")
		} else {
			toggle.SetLabel(expandLabel)
		}
	}

	return kit.Column(2, short, kit.Hidden(full), kit.Row(0, toggle))
}

// brief builds the short view of some parts.
type brief struct {
	column *kit.Box
	// hasText is true if any part is text, in which case the fields of an object are left out.
	hasText bool
	omitted omissions
}

func (b *brief) add(part protocol.Part) {
	switch part.Kind {
	case protocol.FilePart:
		b.omitted.files++
		return
	case protocol.DataPart:
		data, _ := jsondoc.Parse(part.Content) // Invalid JSON gives nil, and is shown in full below.
		if b.addTables(data) {
			return
		}
		if b.hasText && data.Kind() == jsondoc.Object && data.Len() > 0 {
			b.omitted.fields += data.Len()
			return
		}
	}

	b.column.Add(Parts([]protocol.Part{part}, false))
}

// addTables adds the first rows of the tables in some data, and reports whether there were any.
func (b *brief) addTables(data *jsondoc.Value) bool {
	if records := asRecordList(data); records != nil {
		b.addTable(records)
		return true
	}

	tables := 0
	for _, member := range data.EachMember {
		if records := asRecordList(member); records != nil && tables < maxBriefTables {
			b.addTable(records)
			tables++
		}
	}
	if tables == 0 {
		return false
	}

	b.omitted.fields += data.Len() - tables
	return true
}

func (b *brief) addTable(records *recordList) {
	b.column.Add(records.table(maxBriefRows))
	b.omitted.rows += max(records.Len()-maxBriefRows, 0)
}

// omissions counts what a brief leaves out.
type omissions struct {
	rows   int
	fields int
	files  int
}

// label returns the text of the link that shows what is left out.
func (o omissions) label() string {
	var counts []string
	if o.rows > 0 {
		counts = append(counts, human.Count(o.rows, "more row"))
	}
	if o.fields > 0 {
		counts = append(counts, human.Count(o.fields, "field"))
	}
	if o.files > 0 {
		counts = append(counts, human.Count(o.files, "file"))
	}

	return "Show " + strings.Join(counts, ", ")
}
