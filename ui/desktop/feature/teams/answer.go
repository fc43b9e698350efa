package teams

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/run/answer"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/team"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/content"
)

// maxShownResults is how many of a step's results the answer shows. The step's run has them all.
const maxShownResults = 12

// answerPane shows the merged answer: a section for each step, headed by its source.
type answerPane struct {
	*kit.Box
	runPane *runPane
	jobs    loop.Queue

	title         *kit.Text
	replayButton  *kit.Button
	exportNotice  *kit.Box
	missingNotice *kit.Box
	sections      *kit.Box

	view team.View
	// missing is the text of missingNotice.
	missing string
	keys    []sectionKey
	// cache holds the sections last built. Only the jobs use it, so it needs no lock.
	cache map[sectionKey]kit.View
}

// sectionKey changes whenever a step's section has to be built again.
type sectionKey struct {
	stepID          string
	note            string
	state           timeline.State
	version         int
	followUpVersion int
}

func sectionKeyOf(step *team.Progress) sectionKey {
	key := sectionKey{
		stepID:  step.ID,
		note:    step.Note,
		state:   step.State,
		version: step.Version,
	}
	if step.FollowUpRun != nil {
		key.followUpVersion = step.FollowUpRun.Snapshot().Version
	}

	return key
}

func newAnswerPane(parent *runPane) *answerPane {
	a := &answerPane{
		runPane:       parent,
		title:         kit.NewText("", theme.Heading),
		replayButton:  kit.NewButton(kit.SmallLink, "Play back", parent.startReplay),
		exportNotice:  kit.Column(0),
		missingNotice: kit.Column(0),
		sections:      kit.Column(12),
	}

	copyButton := kit.NewButton(kit.SmallLink, "Copy", func() { a.withMarkdown(kit.Copy) })
	exportButton := kit.NewButton(kit.SmallLink, "Export…", func() { a.withMarkdown(a.export) })
	header := kit.Row(12, kit.Grow(a.title), a.replayButton, copyButton, exportButton).AlignTop()
	body := kit.Column(10, header, a.exportNotice, a.missingNotice, a.sections).Pad(theme.Margin, 14)
	a.Box = kit.Column(0, kit.Grow(kit.NewScroll(body)))

	return a
}

// withMarkdown renders the answer in the background, and calls use on the UI thread.
func (a *answerPane) withMarkdown(use func(markdown string)) {
	view := a.view
	loop.Go(func(context.Context) func() {
		markdown := view.Markdown()
		return func() { use(markdown) }
	})
}

func (a *answerPane) export(markdown string) {
	kit.SaveFile(a.view.Team+".md", markdown, func(path string) {
		a.exportNotice.Set(savedNotice(path))
	})
}

func savedNotice(path string) kit.View {
	return kit.NewText("Saved to "+path, theme.Caption.WithColor(theme.Success))
}

// show updates the pane. During a replay, isLive is false and the Play back and Retry buttons are left out.
func (a *answerPane) show(view team.View, isLive bool) {
	if view.Request != a.view.Request {
		a.title.SetText(human.Line(view.Request, 200), theme.Heading)
	}

	a.view = view
	a.replayButton.SetShown(isLive && !team.IsUnfinished(view.State))
	a.showMissing(strings.Join(view.DescribeMissing(), "\n"))
	a.showSections(view.Steps, isLive)
}

func (a *answerPane) showMissing(missing string) {
	if missing == a.missing {
		return
	}

	a.missing = missing
	if missing == "" {
		a.missingNotice.Set()
		return
	}

	warning := fault.New(fault.Interrupted, "Missing from this answer").WithHint(human.Visible(missing))
	a.missingNotice.Set(kit.Notice(warning, theme.Warning))
}

// showSections builds, in the background, the sections of the steps that have changed.
func (a *answerPane) showSections(steps []team.Progress, isLive bool) {
	keys := make([]sectionKey, len(steps))
	for i := range steps {
		keys[i] = sectionKeyOf(&steps[i])
	}

	if slices.Equal(keys, a.keys) {
		return
	}
	a.keys = keys

	a.jobs.Replace(func(context.Context) func() {
		sections := make([]kit.View, len(keys))
		cache := map[sectionKey]kit.View{}
		for i, key := range keys {
			section := a.cache[key]
			if section == nil {
				section = a.buildSection(&steps[i], isLive)
			}
			sections[i] = section
			cache[key] = section
		}
		a.cache = cache

		return func() { a.sections.Set(sections...) }
	})
}

// buildSection runs in the background.
func (a *answerPane) buildSection(step *team.Progress, isLive bool) kit.View {
	section := kit.Column(theme.Spacing, a.sectionHeader(step, isLive))
	if step.Question != "" && step.IsOver() {
		section.Add(kit.NewText(step.Question, theme.MutedBody))
	}
	section.Add(stateNote(step), followUpNote(step))

	results := step.Results()
	shownCount := min(len(results), maxShownResults)

	var parts []protocol.Part
	for _, result := range results[:shownCount] {
		parts = append(parts, result.Parts...)
	}
	if parts != nil {
		section.Add(content.Brief(parts))
	}

	if hiddenCount := len(results) - shownCount; hiddenCount > 0 {
		note := human.Count(hiddenCount, "more result") + " in its timeline and in the export"
		section.Add(kit.NewLabel(note, theme.Caption))
	}

	return section
}

func (a *answerPane) sectionHeader(step *team.Progress, isLive bool) kit.View {
	title := kit.NewLabel(step.Title, theme.Strong)
	source := kit.NewLabel(step.DescribeSource(), theme.Caption)
	header := kit.Row(theme.Spacing, title, kit.Grow(source))

	if step.CanRetry() && isLive {
		header.Add(kit.NewButton(kit.SmallLink, "Retry", func() { a.runPane.retry(step.ID) }))
	}
	if step.Run != nil {
		header.Add(kit.NewButton(kit.SmallLink, "Timeline", func() { a.runPane.selectStep(step.ID) }))
	}

	return header.PadEach(0, 0, 6, 0).WithHairlines(kit.Bottom)
}

// stateNote says why a step has no complete answer. It returns nil if the step has one.
func stateNote(step *team.Progress) kit.View {
	badge := kit.StateBadge(step.State)
	note := cmp.Or(step.Note, badge.Label)

	switch {
	case step.NeedsInput():
		return kit.NewText("Waiting for your answer", theme.MutedBody)
	case step.IsMissing():
		return kit.NewText(note, theme.Body.WithColor(badge.Color))
	case step.State.Task() != protocol.Completed:
		return kit.NewText(note, theme.MutedBody)
	default:
		return nil
	}
}

// followUpNote shows what a late step's agent replied to the follow-up. It returns nil if none was sent.
func followUpNote(step *team.Progress) kit.View {
	if step.FollowUpRun == nil {
		return nil
	}

	reply := step.FollowUpRun.Answer()
	note := "This step was late, so the agent was asked for its status. " + answer.Summarise(reply.Parts())
	return kit.NewText(note, theme.Caption.WithColor(theme.Warning))
}
