package teams

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/team"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/content"
)

// answerPane is the merged answer: each step's part, under its source.
type answerPane struct {
	*kit.Box
	stage          *stage
	title          *kit.Text
	lacks, outcome *kit.Box
	parts          *kit.Box
	replay         *kit.Button
	scroll         *kit.Scroll
	jobs           loop.Queue

	view     team.View
	shortage string
	keys     []partKey
	// built is touched only by the jobs.
	built map[partKey]kit.View
}

// partKey tells whether a step's part is still as it was built.
type partKey struct {
	id, note          string
	state             timeline.State
	version, followUp int
}

func newAnswerPane(s *stage) *answerPane {
	a := &answerPane{stage: s, title: kit.NewText("", theme.Heading), lacks: kit.Column(0), outcome: kit.Column(0), parts: kit.Column(12)}
	export := kit.NewButton(kit.SmallLink, "Export…", func() {
		a.withMarkdown(func(text string) {
			kit.SaveFile(a.view.Team+".md", text, func(path string) { a.outcome.Set(kit.NewText("Saved to "+path, theme.Caption.In(theme.OK))) })
		})
	})

	a.replay = kit.NewButton(kit.SmallLink, "Replay", func() { s.play(true) })
	copyAll := kit.NewButton(kit.SmallLink, "Copy", func() { a.withMarkdown(kit.Copy) })
	a.scroll = kit.NewScroll(kit.Column(10, kit.Row(12, kit.Grow(a.title), a.replay, copyAll, export).AlignTop(), a.outcome, a.lacks, a.parts).Pad(theme.Margin, 14))
	a.Box = kit.Column(0, kit.Grow(a.scroll))
	return a
}

func (a *answerPane) withMarkdown(use func(string)) {
	view := a.view
	loop.Go(func(context.Context) func() {
		text := view.Markdown()
		return func() { use(text) }
	})
}

func (a *answerPane) show(view team.View, live bool) {
	if view.Request != a.view.Request {
		a.title.SetText(human.Line(view.Request, 200), theme.Heading)
	}

	a.view = view
	a.replay.SetShown(live && !team.Unfinished(view.State))
	if shortage := strings.Join(view.Shortfall(), "\n"); shortage != a.shortage {
		a.shortage = shortage
		if shortage == "" {
			a.lacks.Set()
		} else {
			a.lacks.Set(kit.Notice(fault.New(fault.Interrupted, "Missing from this answer").WithHint(human.Visible(shortage)), theme.Warn))
		}
	}

	keys := make([]partKey, len(view.Steps))
	for i, step := range view.Steps {
		keys[i] = (partKey{id: step.ID, note: step.Note, state: step.State, version: step.Version})
		if step.FollowUpRun != nil {
			keys[i].followUp = step.FollowUpRun.Snapshot().Version
		}
	}

	if slices.Equal(keys, a.keys) {
		return
	}

	a.keys = keys
	a.jobs.Replace(func(context.Context) func() {
		views := make([]kit.View, len(keys))
		built := map[partKey]kit.View{}
		for i, key := range keys {
			views[i] = a.built[key]
			if views[i] == nil {
				views[i] = a.build(&view.Steps[i], live)
			}
			built[key] = views[i]
		}

		a.built = built
		return func() { a.parts.Set(views...) }
	})
}

// shownResults is how many of a step's results are in the answer's pane. Its run has them all.
const shownResults = 12

// build runs in the background.
func (a *answerPane) build(step *team.Progress, live bool) kit.View {
	header := kit.Row(theme.Gap, kit.NewLabel(step.Title, theme.Strong), kit.Grow(kit.NewLabel(step.Source(), theme.Caption)))
	if step.CanRetry() && live {
		header.Add(kit.NewButton(kit.SmallLink, "Retry", func() { a.stage.retry(step.ID) }))
	}
	if step.Run != nil {
		header.Add(kit.NewButton(kit.SmallLink, "Timeline", func() { a.stage.pick(step.ID) }))
	}

	column := kit.Column(theme.Gap, header.PadEach(0, 0, 6, 0).Ruled(kit.Bottom))
	if step.Question != "" && step.Over() {
		column.Add(kit.NewText(step.Question, theme.Quiet))
	}

	switch note := cmp.Or(step.Note, kit.StateBadge(step.State).Word); {
	case step.Asks():
		column.Add(kit.NewText("Waiting for your answer", theme.Quiet))
	case step.Missing():
		column.Add(kit.NewText(note, theme.Body.In(kit.StateBadge(step.State).Color)))
	case step.State.Task() != protocol.Completed:
		column.Add(kit.NewText(note, theme.Quiet))
	}

	if step.FollowUpRun != nil {
		var said []protocol.Part
		for _, result := range step.FollowUpRun.Results(1) {
			said = result.Parts
		}
		column.Add(kit.NewText("It was late, and was asked how it stood. "+timeline.Summarise(said), theme.Caption.In(theme.Warn)))
	}

	results := step.Answers()
	var parts []protocol.Part
	for _, result := range results[:min(len(results), shownResults)] {
		parts = append(parts, result.Parts...)
	}

	if parts != nil {
		column.Add(content.Brief(parts))
	}
	if len(results) > shownResults {
		column.Add(kit.NewLabel(human.Count(len(results)-shownResults, "more result")+" in its timeline and in the export", theme.Caption))
	}

	return column
}
