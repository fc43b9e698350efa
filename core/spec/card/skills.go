package card

import (
	"cmp"
	"slices"
	"strconv"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

// skillEntry is a skill in the card, with the id that the card gives it, if any.
type skillEntry struct {
	node
	id node
}

// dataExample is a skill's example that is JSON. It should be valid against at least one of the inputs.
type dataExample struct {
	node
	inputs []*Contract
}

// isSkillList accepts a list, or a map from ids to skills, but not a map of capability flags.
func isSkillList(v *jsondoc.Value) bool {
	if v.Kind() == jsondoc.Array {
		return true
	}

	for _, m := range v.Members() {
		if m.Value.Get("description") == nil && m.Value.Get("name") == nil {
			return false
		}
	}
	return v.Len() > 0
}

func (r *reader) readSkills() {
	list := r.find(r.scopes, "skills", isSkillList)

	// If a card has a skills field at all, its capabilities are words such as "streaming" and not skills.
	standard := r.root.child("skills")
	if isEmptyList(standard.Value) && list.pointer == r.root.child("capabilities").pointer {
		list = standard
		delete(r.moved, standard.pointer)
	}

	r.card.Skills = slices.Grow(r.card.Skills, list.Len())
	r.skillEntries = make([]skillEntry, 0, list.Len())

	add := func(entry node, key string) {
		if IsSkill(entry.Value) {
			r.card.Skills = append(r.card.Skills, r.readSkill(entry, key))
		}
	}
	for entry := range list.items {
		add(entry, "")
	}
	for key, entry := range list.members {
		add(entry, key)
	}
}

// readSkill reads one skill. Key is its key if the skills are a map, and otherwise empty.
func (r *reader) readSkill(entry node, key string) Skill {
	if entry.Kind() == jsondoc.String {
		name := cmp.Or(key, entry.text())
		return Skill{ID: name, Name: name, Pointer: entry.pointer}
	}

	scope := []node{entry}
	idNode := r.findString(scope, "id")
	nameNode := r.findString(scope, "name")
	id := cmp.Or(idNode.text(), key)
	name := nameNode.text()

	if r.isSite && !idNode.exists() { // A site agent identifies a capability by its name.
		idNode = nameNode
	}
	r.skillEntries = append(r.skillEntries, skillEntry{node: entry, id: idNode})

	fallback := "skill-" + strconv.Itoa(len(r.card.Skills)+1)
	skill := Skill{
		ID:           cmp.Or(id, name, fallback),
		Name:         cmp.Or(name, id, fallback),
		Description:  r.findString(scope, "description").text(),
		Tags:         r.findArray(scope, "tags").list(),
		InputModes:   r.findModes(scope, input.modesKey),
		OutputModes:  r.findModes(scope, output.modesKey),
		Requirements: r.findRequirements(scope),
		Pointer:      entry.pointer,
	}
	if len(skill.InputModes) == 0 {
		skill.InputModes = r.card.InputModes
	}
	if len(skill.OutputModes) == 0 {
		skill.OutputModes = r.card.OutputModes
	}

	skill.Input, skill.OtherInputs = r.schemas.skillContracts(entry, skill.ID, input, skill.InputModes)
	skill.Output, skill.OtherOutputs = r.schemas.skillContracts(entry, skill.ID, output, skill.OutputModes)
	r.readExamples(&skill, r.findArray(scope, "examples"))
	return skill
}

// readExamples sets a skill's examples. If the skill has no input schema, it infers one from those that are JSON.
func (r *reader) readExamples(skill *Skill, examples node) {
	if examples.Kind() == jsondoc.String {
		skill.Examples = []string{examples.Str()}
		return
	}

	var objects []*jsondoc.Value
	for i, example := range examples.Items() {
		text := exampleText(example)
		if text == "" {
			continue
		}
		skill.Examples = append(skill.Examples, text)

		value, _ := jsondoc.Parse(text)
		if len(value.Members()) == 0 {
			continue
		}

		objects = append(objects, value)
		if skill.Input.IsEnforced() {
			r.dataExamples = append(r.dataExamples, dataExample{
				node:   node{Value: value, pointer: examples.childAt(i).pointer},
				inputs: append([]*Contract{skill.Input}, skill.OtherInputs...),
			})
		}
	}

	if skill.Input == nil && len(objects) > 0 {
		skill.Input = NewContract(schema.Infer(objects), Inferred)
	}
}

// exampleText extracts the request from an example, which may be an object such as {"input": {"parts": […]}}.
func exampleText(example *jsondoc.Value) string {
	for _, key := range []string{"input", "request"} {
		inner := example.Get(key)
		if inner != nil && (inner.Kind() == jsondoc.Object || describesCall(example)) {
			example = inner
		}
	}

	if parts := example.Get("parts").Items(); len(parts) > 0 {
		example = cmp.Or(parts[0].Get("data"), parts[0].Get("text"), example)
	}
	if example.Kind() == jsondoc.Null {
		return ""
	}
	return example.Text()
}

// describesCall tells a description of a call from plain data that happens to have a field called input.
func describesCall(example *jsondoc.Value) bool {
	for _, key := range []string{"output", "response", "description", "name"} {
		if example.Get(key) != nil {
			return true
		}
	}
	return false
}
