package sent

import (
	"slices"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/route"
)

// maxRoutedBytes is how much of a text the router reads, since a fault's rule makes the call wait for it.
const maxRoutedBytes = 1000

// Routing says whether a skill may be guessed from a message's words, which is slow and may be wrong.
type Routing bool

// The two choices.
const (
	UseRouter Routing = true
	NoRouter  Routing = false
)

// Skill returns the skill that a request is for, or nil if that cannot be told. The protocol has no field for it, so
// it is the first of these: the skill that the metadata names, the card's only skill, the only one that takes the
// data's media type, the only one whose schema accepts the data, and the only one that the router picks for the text.
func (r *Request) Skill(c *card.Card, routing Routing) *card.Skill {
	if id := r.NamedSkill(); id != "" {
		return c.Skill(id)
	}
	if len(c.Skills) == 1 {
		return &c.Skills[0]
	}
	if r.TaskID != "" { // An answer to a question says nothing about the task's skill.
		return nil
	}

	var accepting []*card.Skill
	if data := r.DataParts(); data != nil {
		labelled := skillsWith(c, func(s *card.Skill) bool { return takesMediaType(s, data[0].MediaType) })
		if len(labelled) == 1 {
			return labelled[0]
		}

		accepting = skillsAccepting(c, data[0])
	}
	if len(accepting) == 1 {
		return accepting[0]
	}

	if routing == NoRouter {
		return nil
	}
	return r.routedSkill(c, accepting)
}

func skillsWith(c *card.Card, test func(*card.Skill) bool) (skills []*card.Skill) {
	for i := range c.Skills {
		if test(&c.Skills[i]) {
			skills = append(skills, &c.Skills[i])
		}
	}

	return skills
}

func takesMediaType(skill *card.Skill, mediaType string) bool {
	input := skill.InputFor(mediaType)
	return input != nil && input.MediaType != "" && card.SameMode(input.MediaType, mediaType)
}

func skillsAccepting(c *card.Card, part protocol.Part) []*card.Skill {
	data, err := jsondoc.Parse(part.Content)
	if err != nil {
		return nil
	}

	return skillsWith(c, func(skill *card.Skill) bool {
		input := skill.InputFor(part.MediaType)
		if !input.IsEnforced() {
			return false
		}

		problems, err := input.ValidateInput(data)
		return err == nil && len(problems) == 0
	})
}

// routedSkill returns the one skill that fits the text. If there are any candidates, it is one of them.
func (r *Request) routedSkill(c *card.Card, candidates []*card.Skill) *card.Skill {
	text := r.Text()
	if text == "" {
		return nil
	}

	var routed *card.Skill
	for _, pick := range route.PickSkills(text[:min(len(text), maxRoutedBytes)], []*card.Card{c}) {
		if candidates != nil && !slices.Contains(candidates, pick.Skill) {
			continue
		}
		if routed != nil && routed != pick.Skill {
			return nil
		}
		routed = pick.Skill
	}

	return routed
}
