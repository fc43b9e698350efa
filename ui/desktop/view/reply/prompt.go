package reply

import (
	"cmp"

	"a2adesk/core/base/human"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/question"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/content"
	"a2adesk/ui/desktop/view/work"
)

// maxRejections is how many of the agent's reasons for refusing the last answer are shown.
const maxRejections = 20

// Past shows the question that ended a turn, once it can no longer be answered. It may run in a background job.
func Past(agentName string, turn *timeline.Turn) kit.View {
	q := question.FromMessage(turn.Answer.Question)
	needsSignIn := turn.State.Task() == protocol.AuthRequired

	return promptView(heading(agentName+" asked", q, theme.Muted), q, needsSignIn).Pad(12, 10).Card()
}

// heading completes a phrase such as "Hotels asks".
func heading(phrase string, q question.Question, color theme.Color) kit.View {
	switch {
	case q.IsApproval() && len(q.Pauses) == 1:
		phrase += " to run a tool"
	case q.IsApproval():
		phrase += " to run " + human.Count(len(q.Pauses), "tool")
	}

	return kit.NewLabel(phrase, theme.Strong.WithColor(color))
}

// promptView shows what the agent asks, and why it refused the last answer.
func promptView(heading kit.View, q question.Question, needsSignIn bool) *kit.Box {
	column := kit.Column(6, heading)

	switch {
	case q.IsApproval():
		if q.Text != "" {
			column.Add(content.Markdown(q.Text))
		}
		for _, pause := range q.Pauses {
			column.Add(work.Pause(pause))
		}
	case needsSignIn:
		column.Add(content.Markdown(cmp.Or(q.Summary(), "It needs you to sign in.")))
	default:
		column.Add(content.Markdown(cmp.Or(q.Summary(), "It needs more input.")))
	}

	for _, rejection := range q.Rejections[:min(len(q.Rejections), maxRejections)] {
		column.Add(kit.NewText("Refused: "+rejection.String(), theme.Body.WithColor(theme.Error)))
	}

	return column
}
