package card

import (
	"cmp"
	"slices"
	"strconv"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

// isSkillList accepts a list, or a map from ids to skills, but not a map of capability flags.
func isSkillList(v *jsondoc.Value) bool {
	return v.Kind() == jsondoc.Array || v.Len() > 0 && !slices.ContainsFunc(v.Members(), func(m jsondoc.Member) bool {
		return m.Value.Get("description") == nil && m.Value.Get("name") == nil
	})
}

func (r *reader) skills() {
	list := r.find(r.scopes, "skills", isSkillList)
	if own := r.root.child("skills"); isEmptyList(own.Value) && list.at == r.root.child("capabilities").at {
		list = own // A card that knows the field means words such as "streaming" by its capabilities.
		delete(r.moved, own.at)
	}

	count := list.Len()
	r.card.Skills = slices.Grow(r.card.Skills, count)
	r.entries = make([]skillEntry, 0, count)

	add := func(entry place, key string) {
		if IsSkill(entry.Value) {
			skill := r.skill(entry, key)
			skill.Pointer = entry.at
			r.card.Skills = append(r.card.Skills, skill)
		}
	}

	for entry := range list.items {
		add(entry, "")
	}

	for key, entry := range list.members {
		add(entry, key)
	}
}

func (r *reader) skill(entry place, key string) Skill {
	if entry.Kind() == jsondoc.String {
		return Skill{ID: cmp.Or(key, entry.text()), Name: cmp.Or(key, entry.text())}
	}

	scope := []place{entry}
	givenID := r.typed(scope, "id", jsondoc.String)
	givenName := r.typed(scope, "name", jsondoc.String)
	id := cmp.Or(givenID.text(), key)
	name := givenName.text()
	if givenID.Value == nil && r.site {
		givenID = givenName
	}

	r.entries = append(r.entries, skillEntry{entry, givenID})
	unnamed := "skill-" + strconv.Itoa(len(r.card.Skills)+1)
	skill := Skill{
		ID: cmp.Or(id, name, unnamed), Name: cmp.Or(name, id, unnamed),
		Description: r.typed(scope, "description", jsondoc.String).text(),
		Tags:        r.typed(scope, "tags", jsondoc.Array).list(),
		InputModes:  modesOf(r.typed(scope, "inputModes", jsondoc.Array)),
		OutputModes: modesOf(r.typed(scope, "outputModes", jsondoc.Array)),

		Requirements: r.requirements(scope),
	}

	if len(skill.InputModes) == 0 {
		skill.InputModes = r.card.InputModes
	}
	if len(skill.OutputModes) == 0 {
		skill.OutputModes = r.card.OutputModes
	}

	skill.Input, skill.OtherInputs = r.contracts(entry, skill.ID, input, skill.InputModes)
	skill.Output, skill.OtherOutputs = r.contracts(entry, skill.ID, output, skill.OutputModes)

	examples := r.typed(scope, "examples", jsondoc.Array)
	if examples.Kind() == jsondoc.String {
		skill.Examples = []string{examples.Str()}
	}

	var structured []*jsondoc.Value
	for i, example := range examples.Items() {
		text := exampleText(example)
		if text == "" {
			continue
		}

		skill.Examples = append(skill.Examples, text)
		if value, _ := jsondoc.Parse(text); len(value.Members()) > 0 {
			structured = append(structured, value)
			if skill.Input.Binding() {
				r.examples = append(r.examples, dataExample{place{value, examples.item(i).at}, append([]*Contract{skill.Input}, skill.OtherInputs...)})
			}
		}
	}

	if skill.Input == nil && len(structured) > 0 {
		skill.Input = NewContract(schema.Infer(structured), Inferred)
	}

	return skill
}

// exampleText digs the request out of an example that is an object, such as {"input": {"parts": […]}}.
func exampleText(example *jsondoc.Value) string {
	for _, key := range []string{"input", "request"} {
		if inner := example.Get(key); inner != nil && (example.Len() > 1 && !isPlainData(example) || inner.Kind() == jsondoc.Object) {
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

// isPlainData tells data that has a field called input from a description of an exchange.
func isPlainData(example *jsondoc.Value) bool {
	return !slices.ContainsFunc([]string{"output", "response", "description", "name"}, func(key string) bool { return example.Get(key) != nil })
}
