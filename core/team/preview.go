package team

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

// Preview shows a plan as a run that has not begun. Its steps have no state.
func (p *Plan) Preview(roster Roster) View {
	order, left := ordered(p.Steps)
	v := View{Summary: Summary{Request: p.Request}, Planned: p.Took}
	order = append(order, left...)

	for i, needs := range placesNeeded(len(order), func(i int) *Step { return &order[i] }) {
		progress := Progress{Step: order[i], Title: cmp.Or(order[i].Agent, "You"), Earlier: slices.DeleteFunc(needs, func(need int) bool { return need >= i })}
		if skill := roster.SkillOf(&order[i]); skill != nil {
			progress.SkillName = skill.Name
		}
		v.Steps = append(v.Steps, progress)
	}

	return v
}

// Gist says in a few words what ties a step to others or, if nothing does, why it is there.
func (v *View) Gist(place int) string {
	p := &v.Steps[place]
	var names, fields []string
	for _, i := range p.Earlier {
		names = append(names, v.Steps[i].Title)
	}

	for _, name := range slices.Sorted(maps.Keys(p.Take)) {
		fields = append(fields, strings.ToLower(human.Label(name)))
	}

	reason, _, _ := strings.Cut(p.Reason, " (in its ")
	switch {
	case p.When != "":
		return "if " + p.When
	case fields != nil:
		return "uses " + strings.Join(fields, ", ") + " from " + strings.Join(names, ", ")
	case names != nil:
		return "after " + strings.Join(names, ", ")
	}

	return reason
}

// Fields returns the names in a step's input schema.
func (r Roster) Fields(step *Step) (names []string) {
	for _, field := range fieldsOf(r.inputOf(step)) {
		names = append(names, field.Name)
	}
	return names
}

// maxOffered bounds the references that are offered for one step.
const maxOffered = 60

// References returns what can be taken from a step's result, as far as its output schema tells.
func (r Roster) References(step *Step) (references []Reference) {
	var walk func(at string, shape schema.Shape, depth int)
	walk = func(at string, shape schema.Shape, depth int) {
		references = append(references, Reference(at))
		if depth == 4 {
			return
		}
		if shape.Types() == schema.Array {
			walk(jsondoc.Item(at, 0), shape.Item(0), depth+1)
		}

		for _, name := range shape.Names() {
			if len(references) < maxOffered {
				walk(jsondoc.Child(at, name), shape.Property(name), depth+1)
			}
		}
	}

	if skill := r.SkillOf(step); skill != nil && skill.Output.Binding() {
		if loaded, _ := skill.Output.Schema(); loaded != nil {
			walk(step.ID, loaded.Shape(), 0)
		}
	}

	return append(references, Reference(step.ID+textPointer), Reference(step.ID+statePointer))
}
