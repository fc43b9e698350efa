package request

import (
	"cmp"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/variable"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/spec/card"
)

// Recipient is the agent that a request goes to.
type Recipient struct {
	// ID is empty unless the agent is a saved one.
	ID string
	// Name is the card's if it is empty.
	Name   string
	Card   *card.Card
	Target client.Target
	// Environment names the workspace's environment that the agent is called in, if there is one.
	Environment string
	// Variables are for Request.Expand. A secret among them can be read only if it may go to the target.
	Variables *variable.Set
}

// RecipientOf returns an agent as a run's setup remembers it, so that more can be sent without its card.
// It has only that run's skill and delivery. Input is the skill's input schema, and may be nil.
func RecipientOf(setup run.Setup, input *card.Contract) Recipient {
	remembered := &card.Card{
		Name:      setup.Agent,
		Streaming: setup.Delivery == run.Stream,
		Push:      setup.Delivery == run.Push,
	}

	if setup.SkillID != "" || setup.Skill != "" {
		skill := card.Skill{ID: setup.SkillID, Name: setup.Skill, Input: input}
		for _, output := range setup.Outputs {
			contract := card.NewContract(output.Schema, card.Inline)
			contract.MediaType = output.MediaType
			skill.OtherOutputs = append(skill.OtherOutputs, contract)
		}
		remembered.Skills = []card.Skill{skill}
	}

	return Recipient{
		ID:          setup.AgentID,
		Name:        setup.Agent,
		Card:        remembered,
		Target:      setup.Target,
		Environment: setup.Environment,
	}
}

// WithOnly returns the recipient with one skill alone. A flawed card may give two skills the same id, or one none.
func (to Recipient) WithOnly(skill card.Skill) Recipient {
	narrowed := *to.Card
	narrowed.Skills = []card.Skill{skill}
	to.Card = &narrowed

	return to
}

// Offers reports whether the agent can deliver its answer in this way.
func (to Recipient) Offers(delivery run.Delivery) bool {
	return run.Offers(to.Card, to.Target, delivery)
}

// Setup describes a run with the agent. The skill may be nil.
func (to Recipient) Setup(skill *card.Skill, delivery run.Delivery) run.Setup {
	setup := run.NewSetup(to.Card, to.Target, skill, delivery)
	setup.AgentID = to.ID
	setup.Agent = cmp.Or(to.Name, to.Card.Name)
	setup.Environment = to.Environment

	return setup
}

// FindSkill returns a card's skill by its id or name. The error lists the card's skills.
func FindSkill(c *card.Card, id string) (*card.Skill, error) {
	if skill := c.Skill(id); skill != nil {
		return skill, nil
	}

	return nil, fault.New(fault.Usage, "The card has no skill %q", id).WithHint(SkillsHint(c))
}

// SkillsHint is a sentence that lists the ids of a card's skills.
func SkillsHint(c *card.Card) string {
	if len(c.Skills) == 0 {
		return "Its skills: none."
	}

	ids := make([]string, len(c.Skills))
	for i, skill := range c.Skills {
		ids[i] = skill.ID
	}

	return "Its skills: " + human.Line(strings.Join(ids, ", "), 1000) + "."
}
