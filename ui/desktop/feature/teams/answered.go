package teams

import (
	"context"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/question"
	"a2adesk/core/team"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/reply"
	"a2adesk/ui/desktop/view/transcript"
)

// maxAnswered is how many of a turn's answered questions are shown. The steps' timelines have them all.
const maxAnswered = 20

// answeredView shows the questions that the specialists have asked in a turn, each with the user's answer.
type answeredView struct {
	*kit.Box
	jobs loop.Queue
	// requested has the steps that have waited for the user, as they stood at the last build.
	requested []sectionKey
}

// answered is one question and its answer, with all who asked it and got that answer.
type answered struct {
	askers []string
	asking timeline.Turn
	answer *protocol.Message
	// wording is the same for those that are shown as one.
	wording string
}

func (a *answeredView) show(view *team.View) {
	var steps []team.Progress
	var keys []sectionKey

	for i := range view.Steps {
		if step := &view.Steps[i]; step.Run != nil && step.Waited > 0 && !step.IsKept() {
			steps = append(steps, *step)
			keys = append(keys, sectionKey{run: step.Run, state: step.State, note: step.Note})
		}
	}

	if slices.Equal(keys, a.requested) {
		return
	}
	a.requested = keys

	a.jobs.Replace(func(context.Context) func() {
		all := readAnswered(steps)

		var views []kit.View
		for _, one := range all[max(len(all)-maxAnswered, 0):] {
			views = append(views, one.view())
		}

		return func() { a.Set(views...) }
	})
}

func readAnswered(steps []team.Progress) (all []answered) {
	for _, step := range steps {
		turns := step.Run.Turns()

		for i := 1; i < len(turns); i++ {
			message, _ := step.Run.MessageOf(turns[i]) // The timeline says so if it cannot be read.
			if message == nil {
				continue
			}

			one := answered{askers: []string{step.Title}, asking: turns[i-1], answer: message}
			one.wording = question.FromMessage(one.asking.Answer.Question).Summary()
			for _, part := range message.Parts {
				one.wording += "\n" + part.Content
			}

			isSame := func(other answered) bool {
				return other.wording == one.wording && !slices.Contains(other.askers, step.Title)
			}
			if same := slices.IndexFunc(all, isSame); same >= 0 {
				all[same].askers = append(all[same].askers, step.Title)
			} else {
				all = append(all, one)
			}
		}
	}

	return all
}

func (a answered) view() kit.View {
	askers := human.Line(strings.Join(a.askers, ", "), 80)
	sent := transcript.ReadSent(a.answer, a.asking.Answer.Question)

	return kit.Column(theme.Spacing, reply.Past(askers, &a.asking), sent.View(""))
}
