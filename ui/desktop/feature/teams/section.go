package teams

import (
	"cmp"

	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/run/answer"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/team"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/content"
)

// maxShownResults is how many of a step's results the answer shows. The step's run has them all.
const maxShownResults = 12

// sectionKey changes whenever a step's part of the answer has to be built again.
type sectionKey struct {
	stepID          string
	run             *run.Run
	role            string
	note            string
	state           timeline.State
	version         int
	followUpVersion int
	isPresenting    bool
}

func sectionKeyOf(step *team.Progress, isPresenting bool) sectionKey {
	key := sectionKey{
		stepID:       step.ID,
		run:          step.Run,
		role:         step.DescribeRole(),
		note:         step.Note,
		state:        step.State,
		version:      step.Version,
		isPresenting: isPresenting,
	}
	if step.FollowUpRun != nil {
		key.followUpVersion = step.FollowUpRun.Snapshot().Version
	}

	return key
}

// newSection shows one step's answer, headed by its source. It runs in the background.
func newSection(turn *turnView, step *team.Progress, isPresenting bool) kit.View {
	section := kit.Column(theme.Spacing, sectionHeader(turn, step, isPresenting))
	if step.Question != "" && step.IsOver() {
		section.Add(kit.NewText(step.Question, theme.MutedBody))
	}
	section.Add(stateNote(step, isPresenting), followUpNote(step))

	results := step.Results()

	var parts []protocol.Part
	for _, result := range results[:min(len(results), maxShownResults)] {
		parts = append(parts, result.Parts...)
	}
	if parts != nil {
		section.Add(content.Brief(parts))
	}

	return section.Add(moreResultsNote(results))
}

// moreResultsNote is nil if all the results are shown.
func moreResultsNote(results []answer.Result) kit.View {
	hiddenCount := len(results) - maxShownResults
	if hiddenCount <= 0 {
		return nil
	}

	return kit.NewLabel(human.Count(hiddenCount, "more result")+" in its timeline and in the export", theme.Caption)
}

func sectionHeader(turn *turnView, step *team.Progress, isPresenting bool) kit.View {
	header := kit.Row(theme.Spacing, kit.NewLabel(step.Title, theme.Strong))
	if role := step.DescribeRole(); role != "" {
		header.Add(kit.NewLabel(role, theme.Caption))
	}

	if step.Run != nil && !isPresenting {
		showTimeline := func() { turn.thread.page.runPane.showStepOf(turn, step.ID) }
		header.Add(
			kit.Grow(kit.NewLabel(step.DescribeSource(), theme.Caption)),
			kit.NewButton(kit.SmallLink, "Timeline", showTimeline),
		)
	}

	return header.PadEach(0, 0, 6, 0).WithHairlines(kit.Bottom)
}

// noteOf returns a step's note. An audience is spared that of a failed call, which has an address.
func noteOf(step *team.Progress, isPresenting bool) string {
	if isPresenting && step.Run != nil && step.IsMissing() && step.Run.Snapshot().Fault != nil {
		return "The call did not go through"
	}

	return cmp.Or(step.Note, kit.StateBadge(step.State).Label)
}

// stateNote says why a step has no complete answer. It returns nil if the step has one.
func stateNote(step *team.Progress, isPresenting bool) kit.View {
	badge := kit.StateBadge(step.State)
	note := noteOf(step, isPresenting)

	switch {
	case step.NeedsInput():
		return kit.NewText("Waiting for your answer", theme.MutedBody)
	case step.IsMissing():
		return kit.NewText(note, theme.Body.WithColor(badge.Color))
	case step.State.Task() != protocol.Completed || step.Declined:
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
