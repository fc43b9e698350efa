package team

import (
	"maps"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

// Preview shows a plan as a run that has not begun. Its steps have no state.
func (p *Plan) Preview(roster Roster) View {
	sorted, stuck := sortByDependency(p.Steps)
	steps := slices.Concat(sorted, stuck)
	dependencies := dependencyIndexes(len(steps), func(i int) *Step { return &steps[i] })

	view := View{Summary: Summary{Request: p.Request}, PlanningTime: p.PlanningTime}
	for i := range steps {
		step := &steps[i]

		// A step in a cycle can need itself or a later step, which a view cannot show.
		earlier := slices.DeleteFunc(dependencies[i], func(index int) bool { return index >= i })

		progress := Progress{Step: *step, Title: step.title(), DependsOn: earlier}
		if skill := roster.SkillOf(step); skill != nil {
			progress.SkillName = skill.Name
		}
		view.Steps = append(view.Steps, progress)
	}

	return view
}

// DescribeStep says in a few words how the step at an index depends on others or, if it does not, why it is in the plan.
func (v *View) DescribeStep(index int) string {
	step := &v.Steps[index]
	if step.When != "" {
		return "if " + step.When
	}

	var titles []string
	for _, i := range step.DependsOn {
		titles = append(titles, v.Steps[i].Title)
	}

	var labels []string
	for _, name := range slices.Sorted(maps.Keys(step.Take)) {
		labels = append(labels, strings.ToLower(human.Label(name)))
	}

	switch {
	case labels != nil:
		return "uses " + strings.Join(labels, ", ") + " from " + strings.Join(titles, ", ")
	case titles != nil:
		return "after " + strings.Join(titles, ", ")
	default:
		reason, _, _ := strings.Cut(step.Reason, " (in its ")
		return reason
	}
}

// InputFieldNames returns the names of the fields in a step's input schema.
func (r Roster) InputFieldNames(step *Step) []string {
	return fieldNames(r.inputOf(step))
}

// These bound the references that are suggested for one step.
const (
	maxSuggestions     = 60
	maxSuggestionDepth = 4
)

// SuggestReferences suggests what can be taken from a step's result, as far as its output schema tells.
func (r Roster) SuggestReferences(step *Step) []Reference {
	var references []Reference
	if output := r.outputOf(step); output != nil {
		if loaded, _ := output.Schema(); loaded != nil {
			references = appendReferences(references, step.ID, loaded.Shape(), 0)
		}
	}

	return append(references, Reference(step.ID+textPointer), Reference(step.ID+statePointer))
}

// appendReferences appends the path of a value, and then the paths of the values inside it.
func appendReferences(references []Reference, path string, shape schema.Shape, depth int) []Reference {
	references = append(references, Reference(path))
	if depth == maxSuggestionDepth {
		return references
	}

	if shape.Types() == schema.Array {
		references = appendReferences(references, jsondoc.Item(path, 0), shape.Item(0), depth+1)
	}

	for _, name := range shape.Names() {
		if len(references) >= maxSuggestions {
			break
		}
		references = appendReferences(references, jsondoc.Child(path, name), shape.Property(name), depth+1)
	}

	return references
}
