package checks

import (
	"context"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/standings"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// maxListedProblems is how many of an agent's problems the overview lists.
const maxListedProblems = 100

// detailKey changes when the detail must be built again. Until then, it keeps its scrolling and its selection.
type detailKey struct {
	agent   standings.Agent
	checked int64
}

func (o *Overview) showDetail() {
	row, hasSelection := o.selectedRow()

	key := detailKey{agent: row.Agent, checked: row.Checked.UnixNano()}
	if key == o.detailed {
		return
	}

	o.detailed = key
	if !hasSelection {
		o.detail.Set()
		return
	}

	o.detail.Set(o.detailHeader(row), o.problemsView(row))
}

func (o *Overview) detailHeader(row overviewRow) kit.View {
	note := ""
	if !row.IsMember {
		note = "Not one of the workspace's agents, so Check all leaves it out"
	}

	header := kit.Row(14,
		kit.NewLabel(human.Line(row.Title, 60), theme.Heading),
		kit.Grow(kit.NewLabel(note, theme.MutedBody)),
	)

	if !row.Checked.IsZero() {
		header.Add(kit.NewButton(kit.Link, "Forget its results…", func() { o.confirmForget(row) }))
	}
	header.Add(kit.NewButton(kit.Link, "Open its checks", func() { o.open(row.Agent) }))

	return header.Pad(theme.Margin, 10)
}

func (o *Overview) problemsView(row overviewRow) kit.View {
	switch {
	case row.Checked.IsZero():
		return kit.EmptyState("Not checked yet", "Check all reads each agent's card and tasks, and sends no message.")
	case len(row.problems) == 0 && row.LiveChecked.IsZero():
		return kit.EmptyState("No problems found", "It has had no live check, so what needs a message was not tried.")
	case len(row.problems) == 0:
		return kit.EmptyState("No problems found", "")
	}

	cards := kit.Column(6).PadEach(0, theme.Margin, theme.Margin, theme.Margin)
	for _, problem := range row.problems[:min(len(row.problems), maxListedProblems)] {
		cards.Add(problemCard(problem, row.Checked))
	}

	if extra := len(row.problems) - maxListedProblems; extra > 0 {
		cards.Add(kit.NewText("Its own Checks tab has "+human.Count(extra, "more problem")+".", theme.MutedBody))
	}

	return kit.Grow(kit.NewScroll(cards))
}

func problemCard(problem standings.Problem, lastCheck time.Time) kit.View {
	found := problem.Finding

	badge := kit.SeverityBadge(found.Severity)
	if problem.IsKnown {
		badge = knownBadge
	}

	message := kit.NewText(human.Line(found.Message, 600), theme.Body)
	heading := kit.Row(theme.Spacing, kit.NewPill(badge), kit.Grow(message))
	if problem.IsNew(time.Now()) {
		heading.Add(kit.NewPill(kit.Badge{Label: "New " + ago(problem.Appeared), Color: theme.Accent}))
	}

	facts := joinNonEmpty(found.Rule, problem.Location)
	if problem.Seen.Before(lastCheck) {
		facts += " · seen " + ago(problem.Seen) + ", and not tried since"
	}

	card := kit.Column(3, heading.AlignTop(), kit.NewText(facts, theme.ID)).Pad(10, 9).Card()
	if found.Fix != "" {
		card.Add(kit.NewText(human.Line(found.Fix, 600), theme.Caption))
	}

	return card
}

func (o *Overview) open(agent standings.Agent) {
	mention := workbench.Mention{Text: agent.Mention, Environment: o.environment}

	loop.Go(func(ctx context.Context) func() {
		listed, err := o.bench.EnsureAgent(ctx, mention)

		return func() {
			o.notice.Set(kit.ErrorNotice(err))
			if err == nil {
				o.host.ShowChecksOf(listed.ID)
			}
		}
	})
}

func (o *Overview) confirmForget(row overviewRow) {
	folder := o.environment.Workspace.Folder

	title := "Forget the results of " + human.Line(row.Title, 60) + "?"
	kit.Confirm(title, "Its trend and its list of problems are deleted.", "Forget", func() {
		loop.Go(func(context.Context) func() {
			err := o.bench.Standings.Forget(folder, row.Agent)
			return func() { o.notice.Set(kit.ErrorNotice(err)) }
		})
	})
}
