package runs

import (
	"a2adesk/core/base/human"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/question"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/work"
)

// askForApproval fills the bar with Approve and Reject. Neither takes the focus or has a shortcut, so that a key
// that was meant for something else never runs a tool.
func (b *ReplyBar) askForApproval(q question.Question) {
	b.submit = nil

	button := func(look kit.ButtonLook, label string, decision request.Decision) kit.View {
		return kit.NewButton(look, label, func() { b.reply(request.Request{Question: &q, Decision: decision}) })
	}

	b.Set(b.promptView(q), kit.Row(theme.Spacing,
		button(kit.Primary, "Approve", request.Approve),
		button(kit.Secondary, "Reject", request.Reject),
		kit.Spacer(),
		b.switchButton("Answer in words", func() { b.askForText(q, nil) }),
	))
}

// callsView shows the calls that wait for approval. It is nil for any other question.
func callsView(q question.Question) kit.View {
	if !q.IsApproval() {
		return nil
	}

	column := kit.Column(theme.Spacing)
	for _, pause := range q.Pauses {
		column.Add(work.Pause(pause))
	}

	return kit.NewScroll(column).WithMaxHeight(220)
}

func describeTools(count int) string {
	if count == 1 {
		return "a tool"
	}

	return human.Count(count, "tool")
}
