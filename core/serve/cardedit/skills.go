package cardedit

import (
	"slices"
	"strconv"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
)

func (o *object) skills(c *card.Card, from string, schemes schemeNames) {
	list := o.at(from)
	written := slices.Clone(list.Items())
	for _, m := range list.Members() {
		written = append(written, m.Value)
	}

	written = slices.DeleteFunc(written, func(v *jsondoc.Value) bool { return !card.IsSkill(v) })
	if dropped := list.Len() - len(written); dropped > 0 {
		o.note("%s of skills could not be read as a skill, and went.", human.Count(dropped, "item"))
	}
	if list.Kind() != jsondoc.Array {
		o.note("skills is now a list.")
	}
	if len(c.Skills) == 0 && (list.Kind() != jsondoc.Array || len(o.notes.order) > 0) {
		o.note("The card has no skill. Add one, as 1.0 requires.")
	}

	uses := map[string]int{}
	for _, skill := range c.Skills {
		uses[skill.ID] = 0
	}

	items := make([]*jsondoc.Value, len(c.Skills))
	for i, skill := range c.Skills {
		s := o.inner(written[i], "skill", skill.ID)
		s.id(skill.ID, uses)
		items[i] = s.skill(skill, schemes)
	}

	o.put("skills", from, jsondoc.NewArray(items...))
}

// id numbers the skills that share one. Uses has a key for every id, and counts those written so far.
func (o *object) id(id string, uses map[string]int) {
	uses[id]++
	if uses[id] == 1 {
		o.text("id", id)
		return
	}

	for ; ; uses[id]++ {
		numbered := id + "-" + strconv.Itoa(uses[id])
		if _, isTaken := uses[numbered]; !isTaken {
			o.put("id", o.Find("id", jsondoc.String), jsondoc.NewString(numbered))
			o.note("id was another skill's too, so it got a number.")
			return
		}
	}
}

func (o *object) skill(skill card.Skill, schemes schemeNames) *jsondoc.Value {
	o.text("name", skill.Name)
	o.requiredText("description", skill.Description, skill.Name, "the skill's name")
	o.requiredList("tags", skill.Tags, []string{skill.ID}, "the skill's id")
	o.list("examples", slices.DeleteFunc(slices.Clone(skill.Examples), func(example string) bool { return example == "" }))
	o.skillModes("inputModes", skill.InputModes)
	o.skillModes("outputModes", skill.OutputModes)
	o.schema("inputSchema", o.InputSchema(), skill.Input)
	o.schema("outputSchema", o.OutputSchema(), skill.Output)
	o.requirements(skill.Requirements, schemes)
	return o.done()
}

// skillModes writes only the skill's own, where the reader has put the card's in place of none.
func (o *object) skillModes(name string, modes []string) {
	if written := o.at(o.Own(name)); written.Str() == "" && len(written.Items()) == 0 {
		modes = nil
	}
	o.list(name, mediaTypes(modes))
}

// schema writes one that is on the skill. One that its modes name stays where it is, and a guess is not published.
func (o *object) schema(name, from string, contract *card.Contract) {
	if contract == nil || contract.Origin != card.Inline && contract.Origin != card.Attached {
		return
	}

	o.put(name, from, contract.Doc)
	if !jsondoc.Equal(o.at(from), contract.Doc) {
		o.note("%s is now whole JSON Schema.", name)
	}
}
