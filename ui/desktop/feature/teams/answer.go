package teams

import (
	"context"
	"slices"

	"a2adesk/core/base/human"
	"a2adesk/core/team"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// answerView is what the team says to one request. If one step leads the answer, the others fold under it.
type answerView struct {
	*kit.Box
	turn *turnView
	jobs loop.Queue

	answered  *answeredView
	notices   *noticesView
	lead      *kit.Box
	sections  *kit.Box
	questions *questionsView

	progressRow *kit.Box
	state       *kit.Pill
	progress    *kit.Label

	footer       *kit.Box
	foldButton   *kit.Button
	replayButton *kit.Button
	actions      *kit.Box

	// showsSections is set while the user has the specialists' answers unfolded.
	showsSections bool
	requested     answerKey
	// built is used only by the jobs, so it needs no lock.
	built builtAnswer
}

// answerKey changes whenever the answer has to be built again.
type answerKey struct {
	lead     sectionKey
	sections []sectionKey
}

type builtAnswer struct {
	lead     leadBuilder
	sections map[sectionKey]kit.View
}

func newAnswerView(turn *turnView) *answerView {
	page := turn.thread.page
	a := &answerView{
		turn:      turn,
		answered:  &answeredView{Box: kit.Column(theme.Spacing)},
		notices:   newNoticesView(turn),
		lead:      kit.Column(theme.Spacing),
		sections:  kit.Column(12),
		questions: newQuestionsView(turn),
		state:     kit.NewPill(kit.Badge{}),
		progress:  kit.NewLabel("", theme.Caption),
	}
	a.progressRow = kit.Row(theme.Spacing, a.state, kit.Grow(a.progress))

	a.foldButton = kit.NewButton(kit.Disclosure, "What each specialist answered", a.toggleSections)
	a.replayButton = kit.NewButton(kit.SmallLink, "Play back", func() { page.runPane.startReplay(turn) })
	a.actions = kit.Row(10,
		a.replayButton,
		kit.NewButton(kit.SmallLink, "Copy", func() { a.withMarkdown(kit.Copy) }),
		kit.NewButton(kit.SmallLink, "Export…", func() { a.withMarkdown(a.export) }),
	)
	a.footer = kit.Row(10, a.foldButton, kit.Spacer(), a.actions)
	a.Box = kit.Column(theme.Spacing).PadEach(2, 0, 4, 0)

	return a
}

func (a *answerView) toggleSections() {
	a.showsSections = !a.showsSections
	a.turn.thread.Feed.HoldPlace()
	a.show()
}

// withMarkdown renders the answer in the background, and calls use on the UI thread.
func (a *answerView) withMarkdown(use func(markdown string)) {
	view := a.turn.view
	loop.Go(func(context.Context) func() {
		markdown := view.Markdown()
		return func() { use(markdown) }
	})
}

func (a *answerView) export(markdown string) {
	kit.SaveFile(a.turn.summary.Team+".md", markdown, a.turn.thread.page.showSaved)
}

// leadOf returns the step that leads the answer or, if it is a final one that is still to come, is expected to.
func leadOf(view *team.View) *team.Progress {
	if lead := view.Lead(); lead != nil || len(view.Steps) == 0 {
		return lead
	}

	if last := &view.Steps[len(view.Steps)-1]; last.IsFinal && !last.IsOver() {
		return last
	}

	return nil
}

func (a *answerView) show() {
	view := &a.turn.view
	isUnfinished := team.IsUnfinished(view.State)

	a.answered.show(view)
	a.notices.show()
	a.questions.show()
	a.showProgress(view)

	if view.FitsNobody { // The answer before it stays in its own place.
		a.Set(a.answered, a.notices)
		return
	}

	lead := leadOf(view)
	a.foldButton.SetShown(lead != nil)
	a.foldButton.SetIcon(kit.DisclosureIcon(a.showsSections))
	a.actions.SetShown(!isUnfinished)
	a.replayButton.SetShown(a.turn.replay == nil && !a.turn.thread.page.isPresenting)
	a.footer.SetShown(!isUnfinished || (lead != nil && (a.showsSections || view.Counts().Done > 0)))

	if lead != nil {
		a.Set(a.answered, a.notices, a.lead, a.footer, a.sections, a.questions, a.progressRow)
	} else {
		a.Set(a.answered, a.notices, a.sections, a.footer, a.questions, a.progressRow)
	}

	a.build(view, lead)
}

// showProgress says how far an unfinished turn is, and what one of its steps is doing.
func (a *answerView) showProgress(view *team.View) {
	a.progressRow.SetShown(view.State.Active())
	a.state.SetBadge(kit.StateBadge(view.State))

	text := view.Counts().String()
	isBusy := func(step team.Progress) bool { return step.Begun && step.State.Active() && step.Note != "" }
	if i := slices.IndexFunc(view.Steps, isBusy); i >= 0 {
		text += " · " + human.Line(view.Steps[i].Title+": "+view.Steps[i].Note, 120)
	}

	a.progress.SetText(text)
}

// build makes, in the background, the views of the steps that have changed.
func (a *answerView) build(view *team.View, lead *team.Progress) {
	isPresenting := a.turn.thread.page.isPresenting

	var key answerKey
	var steps []*team.Progress
	for i := range view.Steps {
		switch step := &view.Steps[i]; {
		case step == lead:
			key.lead = sectionKeyOf(step, isPresenting)
		case step.Role != team.Left && (lead == nil || a.showsSections):
			steps = append(steps, step)
			key.sections = append(key.sections, sectionKeyOf(step, isPresenting))
		}
	}

	if key.lead == a.requested.lead && slices.Equal(key.sections, a.requested.sections) {
		return
	}
	a.requested = key

	a.jobs.Replace(func(context.Context) func() {
		leadViews, applyLead := a.built.lead.build(lead, a.turn.thread.Feed)
		sections := a.buildSections(steps, key.sections)

		return func() {
			applyLead()
			a.lead.Set(leadViews...)
			a.sections.Set(sections...)
		}
	})
}

func (a *answerView) buildSections(steps []*team.Progress, keys []sectionKey) []kit.View {
	sections := make([]kit.View, len(keys))
	cache := map[sectionKey]kit.View{}

	for i, key := range keys {
		section := a.built.sections[key]
		if section == nil {
			section = newSection(a.turn, steps[i], key.isPresenting)
		}
		sections[i] = section
		cache[key] = section
	}
	a.built.sections = cache

	return sections
}
