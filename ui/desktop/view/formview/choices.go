package formview

import (
	"slices"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/form"
	"a2adesk/core/spec/schema"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

const choosePlaceholder = "Choose…"

var booleanChoices = []schema.Choice{
	{Value: jsondoc.NewBool(true), Title: "Yes"},
	{Value: jsondoc.NewBool(false), Title: "No"},
}

// choiceOptions lists what a picker offers: leaving the field out if it is optional, each choice,
// and null if that is allowed.
func choiceOptions(f *form.Field, choices []schema.Choice) (labels []string, values []*jsondoc.Value) {
	if !f.Required {
		labels = append(labels, notSetLabel(f))
		values = append(values, nil)
	}

	for _, choice := range choices {
		labels = append(labels, choice.Title)
		values = append(values, choice.Value)
	}

	if f.Shape.Nullable() {
		labels = append(labels, "null")
		values = append(values, jsondoc.NewNull())
	}

	return labels, values
}

func (e *editor) newChoiceControl() kit.View {
	f := e.field
	var values []*jsondoc.Value
	picker := kit.NewSelect(func(i int) { e.setValue(values[i]) })

	e.syncControl = func(invalid bool) {
		var labels []string
		labels, values = choiceOptions(f, f.Choices)

		// A value that is not one of the options is shown as the placeholder.
		value := f.Value()
		fallback := value.Text()
		if fallback == "" {
			fallback = choosePlaceholder
		}

		picker.SetOptions(labels, jsondoc.Index(values, value), fallback)
		picker.SetBlank(value == nil)
		picker.SetInvalid(invalid)
	}

	return picker
}

func (e *editor) newBooleanControl() kit.View {
	f := e.field
	row := kit.Row(theme.Spacing).Pad(0, 2)
	var shownLabels []string
	var segments *kit.Switch

	e.syncControl = func(bool) {
		// The options change when a condition makes the field required or optional.
		labels, values := choiceOptions(f, booleanChoices)
		if !slices.Equal(labels, shownLabels) {
			shownLabels = labels
			segments = kit.NewSwitch(kit.Segment, labels, func(i int) { e.setValue(values[i]) })
			segments.Pad(3, 3).Card()
			row.Set(segments)
		}

		segments.Select(jsondoc.Index(values, f.Value()))
	}

	return row
}

func (e *editor) newMultiChoiceControl() kit.View {
	f := e.field
	flow := kit.Flow(6).Pad(0, 2)
	note := kit.NewLabel("", theme.Caption)
	var shownChoices []schema.Choice
	var chips []*kit.Button

	rebuild := func() {
		shownChoices = f.Choices
		chips = nil

		var views []kit.View
		for _, choice := range shownChoices {
			chip := kit.NewButton(kit.Chip, choice.Title, func() {
				e.edit(func() { f.Toggle(choice) })
			})
			chips = append(chips, chip)
			views = append(views, chip)
		}

		views = append(views, note)
		flow.Set(views...)
	}

	e.syncControl = func(bool) {
		if !slices.Equal(shownChoices, f.Choices) {
			rebuild()
		}

		value := f.Value()
		for i, chip := range chips {
			isChosen := jsondoc.Index(value.Items(), shownChoices[i].Value) >= 0
			chip.SetOn(isChosen)
		}
		note.SetText(noChoiceNote(value))
	}

	return flow
}

// noChoiceNote tells apart the values for which no chip is on. It is empty for a field that is left out.
func noChoiceNote(value *jsondoc.Value) string {
	switch value.String() {
	case "null":
		return "null"
	case "[]":
		return "Empty list"
	default:
		return ""
	}
}

// A union's option is the index of a variant, or one of these.
const (
	leaveOutOption = -1 // The value of form.Field.Chosen while no variant is chosen.
	nullOption     = -2
)

func unionOptions(f *form.Field) (labels []string, options []int) {
	if !f.Required {
		labels = append(labels, notSetLabel(f))
		options = append(options, leaveOutOption)
	}

	for i, variant := range f.Variants {
		labels = append(labels, variant.Title)
		options = append(options, i)
	}

	if f.Shape.Nullable() {
		labels = append(labels, "null")
		options = append(options, nullOption)
	}

	return labels, options
}

func (e *editor) newUnionControl() kit.View {
	f := e.field
	var options []int
	picker := kit.NewSelect(func(i int) { e.pickUnionOption(options[i]) })
	tagProblem := kit.Hidden(kit.NewText("", problemStyle))
	variantBox := kit.Column(0)

	e.syncControl = func(invalid bool) {
		var labels []string
		labels, options = unionOptions(f)

		current := f.Chosen
		if f.IsNull() {
			current = nullOption
		}

		selected := slices.Index(options, current)
		problem := ""
		if f.LacksTag() {
			selected = -1
			problem = e.form.shownProblem(f)
		}

		tagProblem.SetText(problem, problemStyle)
		picker.SetOptions(labels, selected, choosePlaceholder)
		picker.SetBlank(selected < 0 || current == leaveOutOption)
		picker.SetInvalid(invalid)

		if !f.IsOpen() {
			variantBox.Set()
			return
		}

		variant := f.Children[0]
		if variant.Kind == form.Object {
			variantBox.PadEach(2, 0, 0, 12)
		} else {
			variantBox.Pad(0, 0)
		}
		variantBox.Set(e.form.syncEditor(variant, unlabelled).view)
	}

	return kit.Column(6, picker, tagProblem, variantBox)
}

func (e *editor) pickUnionOption(option int) {
	switch option {
	case leaveOutOption:
		e.setValue(nil)
	case nullOption:
		e.setValue(jsondoc.NewNull())
	default:
		e.edit(func() { e.field.Choose(option) })
	}
}
