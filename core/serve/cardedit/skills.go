package cardedit

import (
	"slices"
	"strconv"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
)

func convertSkills(root *rewriter, c *card.Card, from string, schemes schemeNames) {
	old := root.valueAt(from)
	oldSkills := readableSkills(old)

	if dropped := old.Len() - len(oldSkills); dropped > 0 {
		root.note("Dropped %s of skills that could not be read as a skill.", human.Count(dropped, "item"))
	}
	if old.Kind() != jsondoc.Array {
		root.note("skills is now a list.")
	}

	// A card that needs no other change gets no note, so that it is returned as it is.
	if len(c.Skills) == 0 && !root.notes.isEmpty() {
		root.note("The card has no skill. Add one, as 1.0 requires.")
	}

	idCounts := map[string]int{}
	for _, skill := range c.Skills {
		idCounts[skill.ID] = 0
	}

	items := make([]*jsondoc.Value, len(c.Skills))
	for i, skill := range c.Skills {
		r := root.child(oldSkills[i], "skill", skill.ID)
		setUniqueID(r, skill.ID, idCounts)
		items[i] = convertSkill(r, skill, schemes)
	}

	root.replace("skills", from, jsondoc.NewArray(items...))
}

// readableSkills returns the children of a list or an object that package card reads as skills, in the same order.
func readableSkills(container *jsondoc.Value) []*jsondoc.Value {
	children := slices.Clone(container.Items())
	for _, member := range container.Members() {
		children = append(children, member.Value)
	}
	return slices.DeleteFunc(children, func(child *jsondoc.Value) bool { return !card.IsSkill(child) })
}

// setUniqueID writes a skill's id, and adds a number if an earlier skill has the same one. idCounts has a key for
// every id on the card, and counts how often each has been written.
func setUniqueID(r *rewriter, id string, idCounts map[string]int) {
	idCounts[id]++
	if idCounts[id] == 1 {
		r.setText("id", id)
		return
	}

	for {
		numbered := id + "-" + strconv.Itoa(idCounts[id])
		if _, isTaken := idCounts[numbered]; !isTaken {
			r.replace("id", r.Find("id", jsondoc.String), jsondoc.NewString(numbered))
			r.note("id was the same as another skill's, so a number was added.")
			return
		}
		idCounts[id]++
	}
}

func convertSkill(r *rewriter, skill card.Skill, schemes schemeNames) *jsondoc.Value {
	examples := slices.Clone(skill.Examples)
	examples = slices.DeleteFunc(examples, func(example string) bool { return example == "" })

	r.setText("name", skill.Name)
	r.setRequiredText("description", skill.Description, skill.Name, "the skill's name")
	r.setRequiredList("tags", skill.Tags, []string{skill.ID}, "the skill's id")
	r.setList("examples", examples)

	setSkillModes(r, "inputModes", skill.InputModes)
	setSkillModes(r, "outputModes", skill.OutputModes)
	setSkillSchema(r, "inputSchema", r.InputSchema(), skill.Input)
	setSkillSchema(r, "outputSchema", r.OutputSchema(), skill.Output)
	convertRequirements(r, skill.Requirements, schemes)
	return r.build()
}

// setSkillSchema writes a schema that is on the skill itself. A schema that the skill's modes refer to by name stays
// where it is, and a guessed schema is not published.
func setSkillSchema(r *rewriter, name, from string, contract *card.Contract) {
	isOnSkill := contract != nil && (contract.Origin == card.Inline || contract.Origin == card.Attached)
	if !isOnSkill {
		return
	}

	r.replace(name, from, contract.Doc)
	if !jsondoc.Equal(r.valueAt(from), contract.Doc) {
		r.note("%s is now a complete JSON Schema.", name)
	}
}
