package checks

import (
	"context"
	"errors"
	"fmt"
	"time"

	"a2adesk/core/spec/card"
	"a2adesk/core/spec/diff"
	"a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/content"
)

// maxVersions is how many of the latest cards can be picked.
const maxVersions = 200

// changesPane compares two versions of the agent's card.
type changesPane struct {
	*kit.Box
	view *View
	jobs loop.Queue

	beforePicker *kit.Select
	afterPicker  *kit.Select
	summary      *kit.Label
	list         *kit.List
	detail       *kit.Box
	split        kit.View

	// versions are newest first, and labels has a name for each.
	versions []agents.CardVersion
	labels   []string
	// before and after are the indexes of the versions being compared.
	before  int
	after   int
	changes []diff.Change
}

func newChangesPane(v *View) *changesPane {
	p := &changesPane{
		Box:     kit.Column(0),
		view:    v,
		summary: kit.NewLabel("", theme.MutedBody),
		detail:  kit.Column(0),
	}
	p.beforePicker = kit.NewSelect(func(i int) { p.compare(i, p.after) })
	p.afterPicker = kit.NewSelect(func(i int) { p.compare(p.before, i) })

	p.list = kit.NewList(p.drawRow)
	p.list.RowHeight = rowHeight
	p.list.Inset = theme.Spacing
	p.list.OnPicked = p.selectRow

	to := kit.NewLabel("to", theme.MutedBody)
	pickers := kit.Row(theme.Spacing, kit.Grow(p.beforePicker), to, kit.Grow(p.afterPicker))
	header := kit.Column(theme.Spacing, pickers, p.summary).Pad(theme.Margin, 12)
	left := kit.Column(0, header, kit.Grow(p.list))
	p.split = kit.Grow(kit.SideBySide("changes", left, p.detail, 480, 320, 380))

	return p
}

func (p *changesPane) drawRow(pen *kit.Pen, i int, r kit.Rect) {
	change := p.changes[i]
	pen.IconRow(r, changeBadge(change), change.Message, change.Pointer)
}

func changeBadge(change diff.Change) kit.Badge {
	if change.Undecided {
		return kit.Badge{Icon: kit.IconAlert, Label: "Undecided", Color: theme.Warning}
	}
	if change.Breaking {
		return kit.Badge{Icon: kit.IconAlert, Label: "Breaking", Color: theme.Error}
	}
	return kit.Badge{Icon: kit.IconInfo, Label: "Harmless", Color: theme.Muted}
}

// load reads the card's versions, and marks the latest change as seen.
func (p *changesPane) load() {
	registry := p.view.bench.Agents
	id := p.view.agent.ID

	p.jobs.Add(func(context.Context) func() {
		versions, err := registry.CardVersions(id, maxVersions)
		agent, _ := registry.Get(id)
		if err == nil && !agent.Changed.IsZero() {
			err = registry.Edit(id, func(r *agents.Record) { r.Changed = time.Time{} })
		}

		return func() {
			p.setVersions(versions, agent.VersionCount)

			switch {
			case err != nil:
				p.Set(kit.Column(0, kit.ErrorNotice(err)).Pad(theme.Margin, theme.Margin))
			case len(versions) < 2:
				const explanation = "Every version of this agent's card is kept. " +
					"Here you will see what changed, and whether it breaks callers."
				p.Set(kit.EmptyState("The card has not changed", explanation))
			default:
				p.Set(p.split)
				p.compare(1, 0)
			}
		}
	})
}

// setVersions numbers the latest versions, out of a total that may be larger.
func (p *changesPane) setVersions(latest []agents.CardVersion, total int) {
	p.versions = latest
	p.labels = nil
	for i, version := range latest {
		label := fmt.Sprintf("Card %d · %s", total-i, version.Seen.Format("2 Jan 15:04"))
		p.labels = append(p.labels, label)
	}
}

func (p *changesPane) compare(before, after int) {
	p.before = before
	p.after = after
	p.beforePicker.SetOptions(p.labels, before, "")
	p.afterPicker.SetOptions(p.labels, after, "")

	beforeSource := p.versions[before].Source
	afterSource := p.versions[after].Source

	p.jobs.Replace(func(context.Context) func() {
		changes, err := diffCards(beforeSource, afterSource)

		return func() {
			p.changes = changes
			p.summary.SetText(diff.Summary(changes))
			p.list.SetCount(len(changes))
			p.detail.Set(kit.ErrorNotice(err))
			if len(changes) > 0 {
				p.selectRow(0)
			}
		}
	})
}

func diffCards(before, after card.Source) ([]diff.Change, error) {
	beforeCard, beforeErr := card.Read(before)
	afterCard, afterErr := card.Read(after)
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return nil, err
	}

	return diff.Cards(beforeCard, afterCard), nil
}

// selectRow describes a change, above the card with the changed value marked.
func (p *changesPane) selectRow(index int) {
	p.list.Select(index)
	change := p.changes[index]
	badge := changeBadge(change)

	version := p.after
	wasRemoved := change.Before != "" && change.After == ""
	if wasRemoved {
		version = p.before
	}

	facts := kit.Column(7,
		detailHeading(badge, change.Message),
		textFact("Was", change.Before, theme.Code),
		textFact("Now", change.After, theme.Code),
		factRow("In", kit.NewLabel(p.labels[version], theme.Body)),
	)
	source := content.MarkedSource(p.versions[version].Source.Data, change.Pointer, badge.Color)
	p.detail.Set(factsPanel(facts), source)
}
