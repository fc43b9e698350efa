package runs

import (
	"context"
	"maps"
	"slices"

	"a2adesk/core/base/human"
	"a2adesk/core/base/secret"
	"a2adesk/core/run"
	"a2adesk/core/run/answer"
	"a2adesk/core/run/timeline"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/work"
)

const resultsPageSize = 50

// resultsPane shows the answer, one result after another, below the thoughts and tool calls that led to it.
type resultsPane struct {
	*kit.Box
	run    *run.Run
	column *kit.Box
	scroll *kit.Scroll
	jobs   loop.Queue

	choices resultChoices
	// cache keeps an image from being decoded again each time another result grows. Only the jobs touch it.
	cache work.Cache
}

// resultChoices is how the user has chosen to see the answer.
type resultChoices struct {
	// limit is how many results are shown, and how many thoughts and tool calls.
	limit int
	// formats holds the format of each result, by position.
	formats map[int]int
	opened  map[work.StepID]bool
}

func newResultsPane(r *run.Run) *resultsPane {
	column := kit.Column(20).Pad(theme.Margin, 12)

	return &resultsPane{
		Box:     kit.Grow(kit.Column(0)),
		run:     r,
		column:  column,
		scroll:  kit.Grow(kit.NewScroll(column)),
		choices: resultChoices{limit: resultsPageSize, formats: map[int]int{}, opened: map[work.StepID]bool{}},
	}
}

func (p *resultsPane) refresh() {
	choices := p.choices
	choices.formats = maps.Clone(choices.formats)
	choices.opened = maps.Clone(choices.opened)

	p.jobs.Replace(func(context.Context) func() {
		snapshot := p.run.Snapshot()
		views := p.buildAnswer(p.run.Answer(), snapshot.State, choices)
		apply := p.cache.Finish()
		if len(views) == 0 {
			return func() { p.Set(noResultsView(snapshot)) }
		}

		if snapshot.Masked {
			views = slices.Insert(views, 0, maskedNotice(p.run))
		}

		return func() {
			apply()
			p.column.Set(views...)
			p.Set(p.scroll)
		}
	})
}

// buildAnswer runs in the background.
func (p *resultsPane) buildAnswer(said answer.Answer, state timeline.State, choices resultChoices) []kit.View {
	var views []kit.View

	stepCount := len(said.Thoughts) + len(said.Tools)
	if stepCount > 0 {
		views = append(views, p.buildSteps(&said, state, choices))
	}

	for i, result := range said.Results[:min(len(said.Results), choices.limit)] {
		views = append(views, p.build(result, i, choices.formats[i], state.Active()))
	}

	if said.Failure != "" {
		views = append(views, work.Failure(said.Failure, state))
	}
	if total := max(len(said.Results), stepCount); total > choices.limit {
		views = append(views, p.showMoreButton(total))
	}
	if tokens := said.DescribeUsage(); tokens != "" && len(views) > 0 {
		views = append(views, kit.NewLabel("Tokens: "+tokens, theme.Caption))
	}

	return views
}

// maskedNotice says that the results are not exactly what the agent sent.
func maskedNotice(r *run.Run) kit.View {
	text := "Secrets are shown as " + secret.Masked + ". Save writes exactly what the agent sent."
	if r.HasOnlyMaskedCopy() {
		text = "Secrets were stored as " + secret.Masked + ", so this copy differs from what the agent sent."
	}

	return kit.NewText(text, theme.Caption)
}

func noResultsView(snapshot run.Snapshot) kit.View {
	switch {
	case !snapshot.State.Active():
		return kit.EmptyState("No result", "The timeline shows everything that the agent said.")
	case snapshot.Said.Latest != "":
		return kit.EmptyState("No result yet", human.Line(snapshot.Said.Latest, answer.MaxSummaryLength))
	default:
		return kit.EmptyState("No result", "Artifacts and messages appear here as they arrive.")
	}
}

func (p *resultsPane) showMoreButton(total int) kit.View {
	button := kit.NewButton(kit.Secondary, "Show more ("+human.Number(total)+" in all)", func() {
		p.choices.limit += resultsPageSize
		p.refresh()
	})

	return kit.Row(0, button)
}

// buildSteps shows the thoughts and the tool calls. It runs in the background.
func (p *resultsPane) buildSteps(said *answer.Answer, state timeline.State, choices resultChoices) kit.View {
	steps := work.StepsOf(said)

	column := kit.Column(6)
	for i, step := range steps[:min(len(steps), choices.limit)] {
		toggle := func() {
			p.choices.opened[step.ID] = !p.choices.opened[step.ID]
			p.refresh()
		}

		isActive := state.Active() && (step.Call != nil || (i == len(steps)-1 && len(said.Results) == 0))
		column.Add(p.cache.Step(step, work.StepState{IsOpen: choices.opened[step.ID], IsActive: isActive}, toggle))
	}

	return column
}
