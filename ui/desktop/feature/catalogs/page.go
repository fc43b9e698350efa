// Package catalogs is the page on which a catalog is browsed and added from, and the saved agents are exported.
package catalogs

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/connect/catalog"
	"a2adesk/core/connect/client"
	"a2adesk/core/workbench"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// Page shows one catalog at a time.
type Page struct {
	*kit.Box
	bench *workbench.Workbench
	open  func(agentID string)

	entries []*entry
	// shown holds those that pass the filter.
	shown []*entry

	address, filter *kit.Input
	title           *kit.Label
	addAll          *kit.Button
	list            *kit.List
	outcome, body   *kit.Box
	detail          *kit.Box
	filled          kit.View
	task            kit.Task
}

// entry is an item with what has become of it.
type entry struct {
	catalog.Item
	saved.Outcome
}

func (e *entry) canAdd() bool { return e.Skipped == "" && (e.Agent.ID == "" || e.Fault != nil) }

// New makes the page. Open shows a saved agent.
func New(bench *workbench.Workbench, open func(agentID string)) *Page {
	p := &Page{bench: bench, open: open, title: kit.NewLabel("", theme.Strong), detail: kit.Column(0)}
	p.outcome = kit.Column(0).PadEach(0, theme.Margin, 10, theme.Margin)
	p.address = kit.NewInput("A catalog's URL or file, or a host that publishes one").ForFile()
	p.filter = kit.NewInput("Filter by name, tag or description")
	p.address.OnSubmitted, p.filter.OnChanged = func() { p.Browse(p.address.Text()) }, func(string) { p.show() }
	p.addAll = kit.NewButton(kit.Secondary, "", func() { p.add(p.shown) })
	p.list = kit.NewList(p.drawRow)
	p.list.RowHeight, p.list.Inset, p.list.OnPicked = kit.TallRow, theme.Gap, func(int) { p.show() }
	p.filled = kit.Grow(kit.SideBySide("catalog", kit.Column(0,
		kit.Row(theme.Gap, kit.Grow(p.title), p.addAll).PadEach(10, theme.Margin, 6, theme.Margin),
		kit.Column(0, p.filter).PadEach(0, theme.Margin, theme.Gap, theme.Margin), kit.Grow(p.list)), p.detail, 620, 320, 280).Even())
	p.body = kit.Column(0, kit.Blank("No catalog is open", "An AI Catalog is a list of agents to share. Browsing one contacts none of them."))

	p.Box = kit.Column(0,
		kit.Column(0,
			kit.Row(theme.Gap, kit.NewLabel("Catalogs", theme.Title), kit.Spacer(), kit.NewButton(kit.Secondary, "Export my agents…", p.Export)).Pad(theme.Margin, 10),
			kit.Row(theme.Gap, kit.Grow(p.address), kit.NewButton(kit.Primary, "Browse", p.address.OnSubmitted)).PadEach(0, theme.Margin, 10, theme.Margin),
			p.outcome).Ruled(kit.Bottom),
		kit.Grow(p.body))

	return p
}

// Enter puts the keyboard in the address, and offers again the agents that have been removed meanwhile.
func (p *Page) Enter() {
	kit.Focus(p.address)
	listed := map[string]bool{"": true}
	for _, agent := range p.bench.Agents.List() {
		listed[agent.ID] = true
	}

	for _, e := range p.entries {
		if !listed[e.Agent.ID] {
			e.Outcome = saved.Outcome{}
		}
	}

	p.show()
}

// Browse lists a catalog, as if its address had been typed.
func (p *Page) Browse(text string) {
	p.address.SetText(text)
	p.task.Run(p.outcome, "Reading the catalog…", func(ctx context.Context) (func(), error) {
		ref, err := client.ParseRef(text)
		if err != nil {
			return nil, err
		}

		listing, err := catalog.Browse(ctx, p.bench.Client, ref)
		entries := make([]*entry, len(listing.Items))
		for i, agent := range p.bench.Listed(listing.Items) {
			entries[i] = &entry{listing.Items[i], saved.Outcome{Agent: agent}}
		}

		return func() {
			p.entries = entries
			p.title.SetText(cmp.Or(listing.Name, listing.Source) + " · " + human.Count(len(listing.Agents()), "agent"))
			p.filter.SetText("")
			p.list.Select(0)
			p.body.Set(p.filled)
			p.show()
		}, err
	})
}

func (p *Page) show() {
	words := strings.Fields(strings.ToLower(p.filter.Text()))
	p.shown = slices.DeleteFunc(slices.Clone(p.entries), func(e *entry) bool {
		text := strings.ToLower(strings.Join(slices.Concat([]string{e.Name, e.Description}, e.Tags, e.Path), " "))
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	})

	addable := len(addableOf(p.shown))
	p.addAll.SetLabel("Add " + human.Count(addable, "agent"))
	p.addAll.SetShown(addable > 0)
	p.list.SetCount(len(p.shown))
	p.list.Select(min(max(p.list.Selected(), 0), len(p.shown)-1))
	if len(p.shown) == 0 {
		p.detail.Set(kit.Blank("No entries", ""))
	} else {
		p.detail.Set(kit.Grow(kit.NewScroll(p.describe(p.shown[p.list.Selected()]))))
	}
}

func addableOf(entries []*entry) []*entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return !e.canAdd() })
}

func (p *Page) add(entries []*entry) {
	entries = addableOf(entries)
	items := make([]catalog.Item, len(entries))
	for i, e := range entries {
		items[i] = e.Item
	}

	p.task.Run(p.outcome, "Adding "+human.Count(len(items), "agent")+"…", func(ctx context.Context) (func(), error) {
		outcomes := p.bench.ImportAgents(ctx, items, nil)
		failed := 0
		loop.Post(func() { // Even if it was cancelled, since some may be in the list by then.
			for i, outcome := range outcomes {
				entries[i].Outcome = outcome
			}
			p.show()
		})

		for _, outcome := range outcomes {
			if outcome.Fault != nil {
				failed++
			}
		}

		if failed > 0 {
			return nil, fault.New(fault.Unreachable, "%d of %s could not be added", failed, human.Count(len(items), "agent")).WithHint("Pick one to see why.")
		}

		return func() {}, nil
	})
}

// Export asks where to write the saved agents as a catalog.
func (p *Page) Export() {
	p.task.Run(p.outcome, "Reading the cards…", func(context.Context) (func(), error) {
		export := p.bench.ExportAgents()
		return func() {
			kit.SaveFile("ai-catalog.json", export.Text, func(path string) {
				done := &fault.Fault{Message: "Saved to " + path, Hint: "It holds " + human.Count(export.Count, "agent") + ", and no credential.", Details: export.Warnings}
				p.outcome.Set(kit.Notice(done, theme.OK))
			})
		}, nil
	})
}
