// Package catalogs is the page on which the user browses a catalog, adds its agents, and exports the saved ones.
package catalogs

import (
	"cmp"
	"context"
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
	bench     *workbench.Workbench
	openAgent func(agentID string)

	entries []*entry
	// filtered holds the entries that match the filter.
	filtered []*entry

	address *kit.Input
	outcome *kit.Box
	// body holds a placeholder until a catalog is open, and then catalogView.
	body        *kit.Box
	catalogView kit.View
	title       *kit.Label
	addAll      *kit.Button
	filter      *kit.Input
	list        *kit.List
	detail      *kit.Box
	task        kit.BackgroundWork
}

// New makes the page. It calls openAgent to show a saved agent.
func New(bench *workbench.Workbench, openAgent func(agentID string)) *Page {
	const about = "An AI Catalog is a list of agents to share. Browsing one contacts none of them."

	p := &Page{
		bench:     bench,
		openAgent: openAgent,
		address:   kit.NewInput("A catalog's URL or file, or a host that publishes one").WithFilePicker(),
		outcome:   kit.Column(0).PadEach(0, theme.Margin, 10, theme.Margin),
		body:      kit.Column(0, kit.EmptyState("No catalog is open", about)),
		title:     kit.NewLabel("", theme.Strong),
		filter:    kit.NewInput("Filter by name, tag or description"),
		detail:    kit.Column(0),
	}
	p.address.OnSubmitted = p.browseTyped
	p.filter.OnChanged = func(string) { p.updateList() }
	p.addAll = kit.NewButton(kit.Secondary, "", func() { p.addAgents(p.filtered) })

	p.list = kit.NewList(p.drawRow)
	p.list.RowHeight = kit.TallRowHeight
	p.list.Inset = theme.Spacing
	p.list.OnPicked = func(int) { p.updateList() }

	p.catalogView = p.newCatalogView()
	p.Box = kit.Column(0, p.header(), kit.Grow(p.body))
	return p
}

func (p *Page) header() kit.View {
	titleRow := kit.Row(theme.Spacing,
		kit.NewLabel("Catalogs", theme.Title),
		kit.Spacer(),
		kit.NewButton(kit.Secondary, "Export my agents…", p.Export),
	).Pad(theme.Margin, 10)

	addressRow := kit.Row(theme.Spacing,
		kit.Grow(p.address),
		kit.NewButton(kit.Primary, "Browse", p.browseTyped),
	).PadEach(0, theme.Margin, 10, theme.Margin)

	return kit.Column(0, titleRow, addressRow, p.outcome).WithHairlines(kit.Bottom)
}

func (p *Page) newCatalogView() kit.View {
	titleRow := kit.Row(theme.Spacing, kit.Grow(p.title), p.addAll).PadEach(10, theme.Margin, 6, theme.Margin)
	filterRow := kit.Column(0, p.filter).PadEach(0, theme.Margin, theme.Spacing, theme.Margin)
	left := kit.Column(0, titleRow, filterRow, kit.Grow(p.list))
	split := kit.SideBySide("catalog", left, p.detail, 620, 320, 280).WithEvenShare()
	return kit.Grow(split)
}

// Enter focuses the address, and offers again any agents that have been removed since they were added.
func (p *Page) Enter() {
	kit.Focus(p.address)

	isSaved := map[string]bool{}
	for _, agent := range p.bench.Agents.List() {
		isSaved[agent.ID] = true
	}
	for _, e := range p.entries {
		if e.Agent.ID != "" && !isSaved[e.Agent.ID] {
			e.Outcome = saved.Outcome{}
		}
	}

	p.updateList()
}

func (p *Page) browseTyped() { p.Browse(p.address.Text()) }

// Browse lists a catalog, as if the user had typed its address.
func (p *Page) Browse(text string) {
	p.address.SetText(text)
	p.task.Run(p.outcome, "Reading the catalog…", func(ctx context.Context) (func(), error) {
		ref, err := client.ParseRef(text)
		if err != nil {
			return nil, err
		}

		listing, err := catalog.Browse(ctx, p.bench.Client, ref)
		if err != nil {
			return nil, err
		}

		entries := make([]*entry, len(listing.Items))
		for i, agent := range p.bench.MatchCatalogItems(listing.Items) {
			entries[i] = &entry{Item: listing.Items[i], Outcome: saved.Outcome{Agent: agent}}
		}

		name := cmp.Or(listing.Name, listing.Source)
		title := name + " · " + human.Count(len(listing.Agents()), "agent")
		return func() { p.showCatalog(title, entries) }, nil
	})
}

func (p *Page) showCatalog(title string, entries []*entry) {
	p.entries = entries
	p.title.SetText(title)
	p.filter.SetText("")
	p.list.Select(0)
	p.body.Set(p.catalogView)
	p.updateList()
}

// updateList applies the filter, and shows the details of the selected entry.
func (p *Page) updateList() {
	words := strings.Fields(strings.ToLower(p.filter.Text()))
	p.filtered = filterEntries(p.entries, func(e *entry) bool { return e.containsAll(words) })

	addable := filterEntries(p.filtered, (*entry).canAdd)
	p.addAll.SetLabel("Add " + human.Count(len(addable), "agent"))
	p.addAll.SetShown(len(addable) > 0)

	p.list.SetCount(len(p.filtered))
	if len(p.filtered) == 0 {
		p.list.Select(-1)
		p.detail.Set(kit.EmptyState("No entries", ""))
		return
	}

	selected := min(max(p.list.Selected(), 0), len(p.filtered)-1)
	p.list.Select(selected)
	details := p.detailView(p.filtered[selected])
	p.detail.Set(kit.Grow(kit.NewScroll(details)))
}

func filterEntries(entries []*entry, keep func(*entry) bool) []*entry {
	kept := make([]*entry, 0, len(entries))
	for _, e := range entries {
		if keep(e) {
			kept = append(kept, e)
		}
	}
	return kept
}

func (p *Page) addAgents(entries []*entry) {
	entries = filterEntries(entries, (*entry).canAdd)
	items := make([]catalog.Item, len(entries))
	for i, e := range entries {
		items[i] = e.Item
	}

	total := human.Count(len(items), "agent")
	p.task.Run(p.outcome, "Adding "+total+"…", func(ctx context.Context) (func(), error) {
		outcomes := p.bench.ImportAgents(ctx, items, nil)

		// Show the outcomes even after a cancel, since some agents may have been added by then.
		loop.Post(func() {
			for i, outcome := range outcomes {
				entries[i].Outcome = outcome
			}
			p.updateList()
		})

		if failed := countFailed(outcomes); failed > 0 {
			failure := fault.New(fault.Unreachable, "%d of %s could not be added", failed, total)
			return nil, failure.WithHint("Pick one to see why.")
		}
		return func() {}, nil
	})
}

func countFailed(outcomes []saved.Outcome) int {
	failed := 0
	for _, outcome := range outcomes {
		if outcome.Fault != nil {
			failed++
		}
	}
	return failed
}

// Export asks where to write the saved agents as a catalog.
func (p *Page) Export() {
	p.task.Run(p.outcome, "Reading the cards…", func(context.Context) (func(), error) {
		export := p.bench.ExportAgents()
		onSaved := func(path string) {
			notice := &fault.Fault{
				Message: "Saved to " + path,
				Hint:    "It holds " + human.Count(export.Count, "agent") + ", and no credential.",
				Details: export.Warnings,
			}
			p.outcome.Set(kit.Notice(notice, theme.Success))
		}
		return func() { kit.SaveFile("ai-catalog.json", export.Text, onSaved) }, nil
	})
}
