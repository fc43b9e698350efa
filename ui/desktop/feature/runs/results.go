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
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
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
	cache map[resultKey]kit.View
}

// resultChoices is how the user has chosen to see the answer.
type resultChoices struct {
	// limit is how many results are shown, and how many thoughts and tool calls.
	limit int
	// formats holds the format of each result, by position.
	formats map[int]int
	opened  map[stepKey]bool
}

// resultKey is everything that a result's view depends on.
type resultKey struct {
	position   int
	entry      int
	chunkCount int
	size       int64
	format     int
}

func newResultsPane(r *run.Run) *resultsPane {
	column := kit.Column(20).Pad(theme.Margin, 12)

	return &resultsPane{
		Box:     kit.Grow(kit.Column(0)),
		run:     r,
		column:  column,
		scroll:  kit.Grow(kit.NewScroll(column)),
		choices: resultChoices{limit: resultsPageSize, formats: map[int]int{}, opened: map[stepKey]bool{}},
	}
}

func (p *resultsPane) refresh() {
	choices := p.choices
	choices.formats = maps.Clone(choices.formats)
	choices.opened = maps.Clone(choices.opened)

	p.jobs.Replace(func(context.Context) func() {
		snapshot := p.run.Snapshot()
		views := p.buildAnswer(p.run.Answer(), snapshot.State, choices)
		if len(views) == 0 {
			return func() { p.Set(noResultsView(snapshot)) }
		}

		if snapshot.Masked {
			views = slices.Insert(views, 0, maskedNotice(p.run))
		}

		return func() {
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
		views = append(views, p.buildSteps(said, choices))
	}

	views = append(views, p.buildAll(said.Results[:min(len(said.Results), choices.limit)], choices)...)

	if said.Failure != "" {
		views = append(views, failureView(said.Failure, state))
	}
	if total := max(len(said.Results), stepCount); total > choices.limit {
		views = append(views, p.showMoreButton(total))
	}
	if tokens := said.DescribeUsage(); tokens != "" && len(views) > 0 {
		views = append(views, kit.NewLabel("Tokens: "+tokens, theme.Caption))
	}

	return views
}

// failureView shows why a task did not complete, or an error that its framework reported all the same.
func failureView(failure string, state timeline.State) kit.View {
	badge := kit.StateBadge(state)
	if task := state.Task(); !task.IsTerminal() || task == protocol.Completed {
		badge = kit.Badge{Label: "The agent reported an error", Color: theme.Warning}
	}

	title := kit.NewLabel(badge.Label, theme.Strong.WithColor(badge.Color))
	return kit.Column(4, title, kit.NewText(failure, theme.Body)).Pad(12, 9).Tinted(badge.Color)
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

// buildAll returns a view for each result, and reuses those that have not changed. It runs in the background.
func (p *resultsPane) buildAll(results []answer.Result, choices resultChoices) []kit.View {
	views := make([]kit.View, len(results))
	cache := map[resultKey]kit.View{}

	for i, result := range results {
		key := resultKey{
			position:   i,
			entry:      result.Entry,
			chunkCount: result.Chunks,
			size:       result.Size(),
			format:     choices.formats[i],
		}

		view := p.cache[key]
		if view == nil {
			view = p.build(result, key)
		}

		views[i] = view
		cache[key] = view
	}

	p.cache = cache

	return views
}
