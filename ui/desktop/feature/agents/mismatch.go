package agents

import (
	"a2adesk/core/base/human"
	"a2adesk/core/connect/client"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// MismatchQuestion asks where messages should go, when the card that was found may be another agent's.
type MismatchQuestion struct {
	*kit.Box
	onAnswered func(client.Preference)
	shown      client.Mismatch
}

// NewMismatchQuestion makes the question, which is hidden until there is a mismatch.
func NewMismatchQuestion(onAnswered func(client.Preference)) *MismatchQuestion {
	box := kit.Column(0).Pad(theme.Margin, 12)
	return &MismatchQuestion{Box: kit.Hidden(box), onAnswered: onAnswered}
}

// SetMismatch shows the question, or hides it if the mismatch is nil.
func (q *MismatchQuestion) SetMismatch(mismatch *client.Mismatch) {
	q.SetShown(mismatch != nil)
	if mismatch == nil || *mismatch == q.shown {
		return
	}
	q.shown = *mismatch

	offered := mismatch.Interface
	useAddress := kit.NewButton(kit.Link, "To the address that I gave", func() {
		q.onAnswered(client.Preference{Endpoint: mismatch.Address})
	})
	useCard := kit.NewButton(kit.Link, "To "+human.Line(mismatch.Name, 40), func() {
		q.onAnswered(client.Preference{Endpoint: offered.URL, Binding: offered.Binding, Tenant: offered.Tenant})
	})

	question := mismatch.Fault().WithHint("Where should messages go? Nothing is sent until you choose.")
	q.Set(kit.Notice(question, theme.Warning, useAddress, useCard))
}
