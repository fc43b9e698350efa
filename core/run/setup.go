package run

import (
	"cmp"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/client"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// NewSetup describes a run of a skill, which may be nil. A delivery that is not offered gives way to one that is.
func NewSetup(c *card.Card, target client.Target, skill *card.Skill, delivery Delivery) Setup {
	setup := Setup{Agent: c.Name, Target: target, Delivery: delivery}
	for _, instead := range []Delivery{Instant, Poll} {
		if !Offers(c, target, setup.Delivery) {
			setup.Delivery = instead
		}
	}

	if skill != nil {
		setup.SkillID = skill.ID
		setup.Skill = skill.Name
		for _, contract := range append([]*card.Contract{skill.Output}, skill.OtherOutputs...) {
			if contract.Binding() {
				setup.Outputs = append(setup.Outputs, Output{contract.MediaType, contract.Doc})
			}
		}
	}

	return setup
}

// Offers reports whether a card's agent can deliver in a way, on an interface.
func Offers(c *card.Card, target client.Target, delivery Delivery) bool {
	if target.Binding == card.Site { // The convention has no other way.
		return delivery == Poll || delivery == Async
	}
	return (delivery != Stream || c.Streaming) && (delivery != Push || c.Push)
}

// ForSkill names the skill that the message is meant for, which the protocol has no field for.
func (o *Outgoing) ForSkill(id string) {
	if id != "" {
		metadata, _ := jsondoc.Parse(o.Message.Metadata)
		o.Message.Metadata = metadata.With("skillId", jsondoc.NewString(id)).String()
	}
}

// Add appends a part to the message.
func (o *Outgoing) Add(part protocol.Part) { o.Message.Parts = append(o.Message.Parts, part) }

// titleOf names a run by its text, or by the first few values of its data.
func titleOf(out Outgoing, hide secret.Mask) string {
	if text := out.Message.Text(); text != "" {
		return hide.Text(text)
	}

	var values []string
	for _, part := range out.Message.Parts {
		if part.Kind != protocol.DataPart && len(values) == 0 {
			return timeline.Summarise([]protocol.Part{part})
		}
		if part.Kind != protocol.DataPart {
			break
		}

		data, _ := jsondoc.Parse(part.Content)
		for _, m := range data.Members() {
			if kind := m.Value.Kind(); len(values) < 3 && (kind == jsondoc.String || kind == jsondoc.Number) {
				values = append(values, hide.Text(m.Value.Text()))
			}
		}
	}

	return cmp.Or(strings.Join(values, ", "), "Data")
}
