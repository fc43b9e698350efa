package compose

import (
	"slices"

	"a2adesk/core/run/answer"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/view/transcript"
)

// showWaiting lists the messages that wait for their turn.
func (o *Outbox) showWaiting() {
	newest := o.conversation.Newest()
	maySendNow := o.leaving == 0 && newest != nil && newest.Snapshot().ContextID != ""

	wanted := shownQueue{count: len(o.waiting), maySendNow: maySendNow}
	if len(o.waiting) > 0 {
		wanted.last = o.waiting[len(o.waiting)-1]
	}
	if wanted == o.shown {
		return
	}
	o.shown = wanted

	var rows []kit.View
	for i, m := range o.waiting {
		rows = append(rows, o.row(m, i, i == 0 && maySendNow))
	}

	o.rows.Set(rows...)
}

// shownQueue is everything that the rows of waiting messages depend on.
type shownQueue struct {
	count      int
	last       *message
	maySendNow bool
}

func (o *Outbox) row(m *message, index int, maySendNow bool) kit.View {
	summary := answer.Summarise(slices.Concat(m.request.Parts, m.request.Attachments))

	var sendNow kit.View
	if maySendNow {
		sendNow = kit.NewButton(kit.SmallLink, "Send now", o.sendFirst)
	}

	takeBack := kit.NewButton(kit.SmallLink, "Take back", func() {
		o.giveBackFrom(index)
		o.composer.Focus()
	})

	return transcript.WaitingRow(summary, sendNow, takeBack)
}
