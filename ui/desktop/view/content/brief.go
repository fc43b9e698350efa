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

// briefRows is how many rows of a table are in a brief.
const briefRows = 3

// Brief shows parts in little room, for a pane that holds several agents' answers: their text and the
// start of their tables. A link names what is left out, and shows it all.
func Brief(parts []protocol.Part) kit.View {
	if len(parts) > maxParts || !slices.ContainsFunc(parts, func(p protocol.Part) bool { return p.Kind != protocol.FilePart }) {
		return Parts(parts, false)
	}

	short := kit.Column(theme.Gap)
	var left leftOut
	hasText := slices.ContainsFunc(parts, func(p protocol.Part) bool { return p.Kind == protocol.TextPart && strings.TrimSpace(p.Content) != "" })
	for _, part := range parts {
		var data *jsondoc.Value
		if part.Kind == protocol.DataPart {
			data, _ = jsondoc.Parse(part.Content)
		}

		switch tables := left.tablesOf(data); {
		case part.Kind == protocol.FilePart:
			left.files++
		case tables != nil:
			short.Add(tables...)
		case hasText && data.Members() != nil:
			left.fields += data.Len()
		default:
			short.Add(Parts([]protocol.Part{part}, false))
		}
	}

	if left == (leftOut{}) {
		return short
	}

	whole := kit.Hidden(Parts(parts, false))
	toggle := kit.NewButton(kit.SmallLink, left.String(), nil)
	toggle.OnTapped = func() {
		opens := short.Visible()
		short.SetShown(!opens)
		whole.SetShown(opens)
		toggle.SetLabel(map[bool]string{true: "Show less", false: left.String()}[opens])
	}

	return kit.Column(2, short, whole, kit.Row(0, toggle))
}

// leftOut counts what a brief does not show.
type leftOut struct{ rows, fields, files int }

// tablesOf returns the start of each table in some data, or nil if it has none.
func (l *leftOut) tablesOf(value *jsondoc.Value) (tables []kit.View) {
	members := value.Members()
	if isRecords(value) {
		members = []jsondoc.Member{{Value: value}}
	}

	for _, m := range members {
		if rows := m.Value.Items(); isRecords(m.Value) && len(tables) < 3 {
			shown := min(len(rows), briefRows)
			tables = append(tables, records(jsondoc.NewArray(rows[:shown]...)))
			l.rows = l.rows + len(rows) - shown
		}
	}

	if tables != nil {
		l.fields += len(members) - len(tables)
	}

	return tables
}

func (l *leftOut) String() string {
	var counts []string
	for i, count := range []int{l.rows, l.fields, l.files} {
		if count > 0 {
			counts = append(counts, human.Count(count, []string{"more row", "field", "file"}[i]))
		}
	}
	return "Show " + strings.Join(counts, ", ")
}
