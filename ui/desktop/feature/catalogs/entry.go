package catalogs

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/connect/catalog"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// entry is a catalog's item, with the outcome of adding it.
type entry struct {
	catalog.Item
	saved.Outcome
}

func (e *entry) canAdd() bool {
	isAdded := e.Agent.ID != "" && e.Fault == nil
	return e.Skipped == "" && !isAdded
}

// containsAll reports whether the entry's name, description, tags or path contain each lower-case word.
func (e *entry) containsAll(words []string) bool {
	fields := slices.Concat([]string{e.Name, e.Description}, e.Tags, e.Path)
	text := strings.ToLower(strings.Join(fields, " "))
	for _, word := range words {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
}

func (e *entry) badge() kit.Badge {
	switch {
	case e.Skipped != "":
		return kit.Badge{Icon: kit.IconStopped, Label: "Skipped", Color: theme.Muted}
	case e.Fault != nil:
		return kit.Badge{Icon: kit.IconClose, Label: "Not added", Color: theme.Error}
	case e.Agent.ID != "":
		return kit.Badge{Icon: kit.IconCheck, Label: "In your list", Color: theme.Success}
	default:
		return kit.Badge{Icon: kit.IconPlus, Label: "New", Color: theme.Accent}
	}
}

func (e *entry) location() string {
	if e.Ref.Pasted != "" {
		return "Its card is in the catalog."
	}
	return cmp.Or(e.Ref.URL, e.Ref.File)
}

func (p *Page) drawRow(pen *kit.Pen, i int, r kit.Rect) {
	e := p.filtered[i]
	name := human.Line(e.Name, 120)
	subtitle := human.Line(cmp.Or(e.Note, e.Description, e.Ref.URL), 200)
	path := human.Line(strings.Join(e.Path, " › "), 30)
	pen.TwoLineRow(r, name, e.badge(), subtitle, path)
}

func (p *Page) detailView(e *entry) kit.View {
	column := kit.Column(10,
		kit.NewText(human.Line(e.Name, 300), theme.Heading),
		optionalText(e.Description, theme.Body),
		optionalText(strings.Join(e.Tags, ", "), theme.Caption),
		optionalText(e.location(), theme.ID),
		optionalText(e.Note, theme.MutedBody),
	).Pad(theme.Margin, 14)

	if e.Fault != nil {
		column.Add(kit.ErrorNotice(e.Fault))
	}

	switch {
	case e.canAdd():
		add := kit.NewButton(kit.Secondary, "Add this agent", func() { p.addAgents([]*entry{e}) })
		column.Add(kit.Row(0, add))
	case e.Skipped == "":
		open := kit.NewButton(kit.Secondary, "Open it", func() { p.openAgent(e.Agent.ID) })
		column.Add(kit.Row(0, open))
	}

	return column
}

func optionalText(text string, style theme.Style) kit.View {
	if text == "" {
		return nil
	}
	return kit.NewText(human.Line(text, 2000), style)
}
