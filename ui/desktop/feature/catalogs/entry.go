package catalogs

import (
	"cmp"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

func (e *entry) badge() kit.Badge {
	switch {
	case e.Skipped != "":
		return kit.Badge{Icon: kit.IconStopped, Word: "Skipped", Color: theme.Muted}
	case e.Fault != nil:
		return kit.Badge{Icon: kit.IconClose, Word: "Not added", Color: theme.Bad}
	case e.Agent.ID != "":
		return kit.Badge{Icon: kit.IconCheck, Word: "In your list", Color: theme.OK}
	}
	return kit.Badge{Icon: kit.IconPlus, Word: "New", Color: theme.Accent}
}

func (p *Page) drawRow(pen *kit.Pen, i int, r kit.Rect) {
	e := p.shown[i]
	pen.TwoLines(r, human.Line(e.Name, 120), e.badge(), human.Line(cmp.Or(e.Note, e.Description, e.Ref.URL), 200), human.Line(strings.Join(e.Path, " › "), 30))
}

func (p *Page) describe(e *entry) kit.View {
	column := kit.Column(10, kit.NewText(human.Line(e.Name, 300), theme.Heading)).Pad(theme.Margin, 14)
	address := cmp.Or(e.Ref.URL, e.Ref.File)
	if e.Ref.Pasted != "" {
		address = "Its card is in the catalog."
	}

	for _, line := range []struct {
		text  string
		style theme.Style
	}{{e.Description, theme.Body}, {strings.Join(e.Tags, ", "), theme.Caption}, {address, theme.ID}, {e.Note, theme.Quiet}} {
		if line.text != "" {
			column.Add(kit.NewText(human.Line(line.text, 2000), line.style))
		}
	}

	if e.Fault != nil {
		column.Add(kit.Problem(e.Fault))
	}

	if e.canAdd() {
		column.Add(kit.Row(0, kit.NewButton(kit.Secondary, "Add this agent", func() { p.add([]*entry{e}) })))
	} else if e.Skipped == "" {
		column.Add(kit.Row(0, kit.NewButton(kit.Secondary, "Open it", func() { p.open(e.Agent.ID) })))
	}

	return column
}
