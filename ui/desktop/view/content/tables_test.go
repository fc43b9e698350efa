package content

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/uitest"
)

func TestAMarkdownTableKeepsItsStylesAndAlignment(t *testing.T) {
	table := blocksOf(newDocument().withText("| a | b | c |\n| - | :-: | -: |\n| **bold** plain | `x\\|y` | 3 |"))[0]

	var alignments []kit.Alignment
	for _, column := range table.columns {
		alignments = append(alignments, column.Alignment)
	}
	if !slices.Equal(alignments, []kit.Alignment{kit.AlignStart, kit.AlignCentre, kit.AlignRight}) {
		t.Errorf("the alignments are %v", alignments)
	}

	u := uitest.New(t)
	u.Show(kit.NewTable(table.columns, table.rows))
	u.Sees("bold\n plain\nx|y\n3") // Each style is a text of its own.
}

func TestCSVIsATable(t *testing.T) {
	for _, part := range []protocol.Part{
		{Kind: protocol.FilePart, Filename: "a.CSV", Content: "\ufeffcity,cost\r\n\"Oslo, Norway\",12\r\nLima\r\n"},
		{Kind: protocol.FilePart, MediaType: "text/csv; charset=utf-8", Content: "city;cost\nOslo, Norway;12\nLima"},
		{Kind: protocol.TextPart, Filename: "a.tsv", Content: "city\tcost\nOslo, Norway\t12\nLima"},
	} {
		u := uitest.New(t)
		u.Show(Parts([]protocol.Part{part}, false))
		u.Sees("city\ncost\nOslo, Norway\n12\nLima")
	}
}

func TestALongCSVSaysThatItIsCutShort(t *testing.T) {
	for rows, wantNote := range map[int]bool{maxTableRows: false, maxTableRows + 1: true} {
		u := uitest.New(t)
		u.Show(csvTable("n\n" + strings.Repeat("1\n", rows)))
		if strings.Contains(u.ScreenText(), "the CSV has all of it") != wantNote {
			t.Errorf("%d rows: the note is wrong", rows)
		}
	}
}

func TestASelectionOutlastsTheGrowthOfItsText(t *testing.T) {
	const start = "Intro\n\n- one\n- two\n\nA **long** paragraph"

	u := uitest.New(t)
	growing := NewGrowing()
	growing.SetText(start)
	scroll := kit.NewScroll(growing)
	u.Show(scroll)
	kit.HandleSelection(u.Window.Canvas())

	// From the top to the empty space below the text.
	scroll.MouseDown(&desktop.MouseEvent{Button: desktop.MouseButtonPrimary})
	scroll.MouseDown(&desktop.MouseEvent{
		PointEvent: fyne.PointEvent{Position: fyne.NewPos(0, 700)},
		Button:     desktop.MouseButtonPrimary,
		Modifier:   fyne.KeyModifierShift,
	})
	scroll.MouseUp(nil)

	for words := 100; words < 3000; words += 100 {
		growing.SetText(start + strings.Repeat(" more", words))
		u.Settle()
	}

	u.Shortcut(&fyne.ShortcutCopy{})
	if got := fyne.CurrentApp().Clipboard().Content(); got != "Intro\n\n• one\n• two\n\nA long paragraph" {
		t.Errorf("copied %q", got)
	}
}
