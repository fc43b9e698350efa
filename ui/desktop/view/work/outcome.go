package work

import (
	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/run/answer"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// maxSchemaProblems is how many of a result's differences from the output schema are listed.
const maxSchemaProblems = 20

// Description shows a result's description. It is nil if there is none.
func Description(result answer.Result) kit.View {
	if result.Description == "" {
		return nil
	}

	return kit.NewText(result.Description, theme.MutedBody)
}

// VerdictBadge says whether results that were checked match the output schema.
func VerdictBadge(verdict run.Verdict) kit.Badge {
	if len(verdict.Problems) == 0 {
		return kit.Badge{Icon: kit.IconCheck, Label: "matches output schema", Color: theme.Success}
	}

	firstProblem := human.Line(verdict.Problems[0].String(), 80)

	return kit.Badge{Icon: kit.IconClose, Label: "breaks output schema: " + firstProblem, Color: theme.Error}
}

// SchemaMismatch lists where a result differs from the output schema. It is nil if it does not.
func SchemaMismatch(verdict run.Verdict) kit.View {
	problems := verdict.Problems
	if len(problems) == 0 {
		return nil
	}

	var text kit.RichText
	text.Add("Differs from the output schema in "+human.Count(len(problems), "place"), theme.Body.WithColor(theme.Error))

	if len(problems) > maxSchemaProblems {
		problems = problems[:maxSchemaProblems]
	}

	for _, problem := range problems {
		message := problem.Message
		if problem.Pointer != "" {
			message = "  " + message
		}

		text.Add("\n"+human.Line(problem.Pointer, 200), theme.Code)
		text.Add(message, theme.MutedBody)
	}

	return kit.Column(0, text.View()).Pad(12, 9).Tinted(theme.Error)
}

// Failure shows why a task did not complete, or an error that its framework reported all the same.
func Failure(failure string, state timeline.State) kit.View {
	badge := kit.StateBadge(state)
	if task := state.Task(); !task.IsTerminal() || task == protocol.Completed {
		badge = kit.Badge{Label: "The agent reported an error", Color: theme.Warning}
	}

	title := kit.NewLabel(badge.Label, theme.Strong.WithColor(badge.Color))
	return kit.Column(4, title, kit.NewText(failure, theme.Body)).Pad(12, 9).Tinted(badge.Color)
}

// Faults says why a run failed, was interrupted or could not be stored, and what can be done. It runs where
// remedies may: on the UI thread.
func Faults(r *run.Run, snapshot run.Snapshot, remedies func(*run.Run, *fault.Fault) []kit.View) []kit.View {
	notices := []kit.View{faultNotice(r, snapshot, remedies)}
	if snapshot.SaveFault != nil {
		notices = append(notices, kit.ErrorNotice(snapshot.SaveFault))
	}
	if snapshot.Refusal != nil {
		notices = append(notices, kit.ErrorNotice(snapshot.Refusal))
	}

	return notices
}

// FaultsDiffer reports whether Faults would show other faults for one snapshot than for another.
func FaultsDiffer(a, b run.Snapshot) bool {
	return a.Fault != b.Fault || a.SaveFault != b.SaveFault || a.Refusal != b.Refusal
}

func faultNotice(r *run.Run, snapshot run.Snapshot, remedies func(*run.Run, *fault.Fault) []kit.View) kit.View {
	failure := snapshot.Fault
	isInterrupted := snapshot.State == timeline.Interrupted
	if failure == nil && isInterrupted {
		failure = fault.New(fault.Interrupted, "A2A Desk stopped following this task before it finished")
	}

	if failure == nil {
		return nil
	}
	if r.IsReplay() || r.Setup.IsReadOnly() {
		return kit.ErrorNotice(failure)
	}

	actions := remedies(r, failure)
	if !isInterrupted {
		return kit.Notice(failure, theme.Error, actions...)
	}

	if snapshot.TaskID != "" && failure.Code != protocol.TaskNotFound {
		resume := kit.NewButton(kit.Link, "Check on the task", r.Resume)
		actions = append([]kit.View{resume}, actions...)
	}

	return kit.Notice(failure, theme.Warning, actions...)
}

// Elsewhere says why a live run cannot be cancelled here.
const Elsewhere = "In another window or command"

// CancelLabel names what stops a run. It is empty if there is no task to cancel and no wait to give up.
func CancelLabel(r *run.Run, snapshot run.Snapshot) string {
	switch {
	case r.IsReplay() || r.Setup.IsReadOnly() || snapshot.IsElsewhere || snapshot.State.Task().IsTerminal():
		return ""
	case r.Setup.Delivery == run.Console && snapshot.Live:
		return "Hang up"
	case r.Cancelable():
		return "Cancel task"
	case snapshot.Live:
		return "Stop waiting"
	default:
		return ""
	}
}
