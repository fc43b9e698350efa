package checks

import (
	"context"
	"errors"
	"fmt"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/diff"
	"a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/content"
)

// offeredVersions is how many of the latest cards can be picked.
const offeredVersions = 200

// changesPane compares two of the agent's cards.
type changesPane struct {
	*kit.Box
	view     *View
	from, to *kit.Select
	summary  *kit.Label
	list     *kit.List
	detail   *kit.Box
	split    kit.View
	jobs     loop.Queue

	// versions are newest first.
	versions      []agents.Version
	labels        []string
	before, after int
	changes       []diff.Change
}

func newChangesPane(v *View) *changesPane {
	p := &changesPane{Box: kit.Column(0), view: v, summary: kit.NewLabel("", theme.Quiet), detail: kit.Column(0)}
	p.from, p.to = kit.NewSelect(func(i int) { p.compare(i, p.after) }), kit.NewSelect(func(i int) { p.compare(p.before, i) })
	p.list = kit.NewList(func(pen *kit.Pen, i int, r kit.Rect) {
		pen.Marked(r, changeBadge(p.changes[i]), p.changes[i].Message, p.changes[i].Pointer)
	})
	p.list.RowHeight = 50
	p.list.Inset = theme.Gap
	p.list.OnPicked = p.pick
	left := kit.Column(0, kit.Column(theme.Gap, kit.Row(theme.Gap, kit.Grow(p.from), kit.NewLabel("to", theme.Quiet), kit.Grow(p.to)), p.summary).Pad(theme.Margin, 12), kit.Grow(p.list))
	p.split = kit.Grow(kit.SideBySide("changes", left, p.detail, 480, 320, 380))
	return p
}

func changeBadge(change diff.Change) kit.Badge {
	if change.Breaking {
		return kit.Badge{Icon: kit.IconAlert, Word: "Breaking", Color: theme.Bad}
	}
	return kit.Badge{Icon: kit.IconInfo, Word: "Harmless", Color: theme.Muted}
}

func (p *changesPane) load() {
	registry := p.view.bench.Agents
	id := p.view.agent.ID
	p.jobs.Add(func(context.Context) func() {
		versions, err := registry.Versions(id, offeredVersions)
		agent, _ := registry.Get(id)
		if err == nil && !agent.Changed.IsZero() {
			err = registry.Edit(id, func(r *agents.Record) { r.Changed = time.Time{} })
		}

		return func() {
			p.versions = versions
			p.labels = nil
			for i, version := range versions {
				p.labels = append(p.labels, fmt.Sprintf("Card %d · %s", agent.Versions-i, version.Seen.Format("2 Jan 15:04")))
			}

			switch {
			case err != nil:
				p.Set(kit.Column(0, kit.Problem(err)).Pad(theme.Margin, theme.Margin))
			case len(versions) < 2:
				p.Set(kit.Blank("The card has not changed", "Each different card of this agent is kept. Here you will see what changed, and whether it breaks callers."))
			default:
				p.Set(p.split)
				p.compare(1, 0)
			}
		}
	})
}

func (p *changesPane) compare(before, after int) {
	p.before = before
	p.after = after
	p.from.SetOptions(p.labels, before, "")
	p.to.SetOptions(p.labels, after, "")
	old := p.versions[before].Source
	current := p.versions[after].Source
	p.jobs.Replace(func(context.Context) func() {
		first, err := card.Read(old)
		second, secondErr := card.Read(current)
		var changes []diff.Change
		err = errors.Join(err, secondErr)
		if err == nil {
			changes = diff.Cards(first, second)
		}

		return func() {
			p.changes = changes
			p.summary.SetText(diff.Summary(changes))
			p.list.SetCount(len(changes))
			p.detail.Set(kit.Problem(err))
			if len(changes) > 0 {
				p.pick(0)
			}
		}
	})
}

func (p *changesPane) pick(index int) {
	p.list.Select(index)
	change := p.changes[index]
	column := kit.Column(7, kit.Row(theme.Gap, kit.NewPill(changeBadge(change)), kit.Grow(kit.NewText(human.Line(change.Message, 1200), theme.Strong))).AlignTop())
	for _, line := range [][2]string{{"Was", change.Before}, {"Now", change.After}} {
		if line[1] != "" {
			column.Add(fact(line[0], kit.NewText(human.Line(line[1], 1200), theme.Code)))
		}
	}

	shown := p.after
	if change.After == "" && change.Before != "" { // It is gone.
		shown = p.before
	}

	p.detail.Set(kit.Column(0, kit.NewScroll(column.Add(fact("In", kit.NewLabel(p.labels[shown], theme.Body))).Pad(theme.Margin, 14)).UpTo(280)).Ruled(kit.Bottom),
		content.Source(p.versions[shown].Source.Data, change.Pointer, changeBadge(change).Color))
}
