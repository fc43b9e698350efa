package teams

import (
	"cmp"
	"fmt"
	"slices"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/run"
	"a2adesk/core/spec/schema"
	"a2adesk/core/team"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// questionStepTitle names a step that asks the user instead of calling an agent.
const questionStepTitle = "A question to you"

// stepForm builds the inputs for one step's settings, and writes their changes to the plan.
type stepForm struct {
	editor   *editor
	planPane *planPane
	// step is the step as it was when the form was built.
	step team.Step
}

func newStepForm(e *editor, step team.Step) *stepForm {
	return &stepForm{editor: e, planPane: e.planPane, step: step}
}

func (f *stepForm) roster() team.Roster { return f.planPane.page.roster }

// otherSteps returns the plan's steps, except the one being edited.
func (f *stepForm) otherSteps() []team.Step {
	return withoutStep(f.planPane.plan.Steps, f.editor.stepID)
}

// editStep changes the step in the plan.
func (f *stepForm) editStep(change func(*team.Step)) {
	f.planPane.editSteps(func(steps []team.Step) []team.Step {
		if i := indexOfStep(steps, f.editor.stepID); i >= 0 {
			change(&steps[i])
		}
		return steps
	})
}

// views returns the form's rows, from top to bottom. Some may be nil.
func (f *stepForm) views() []kit.View {
	if f.step.Agent == "" {
		return f.questionViews()
	}
	return f.agentViews()
}

func (f *stepForm) questionViews() []kit.View {
	question := kit.NewInput("What to ask").MultiLine(2, 6)
	f.bindText(question, func(s *team.Step) *string { return &s.Ask })

	return []kit.View{
		f.header(),
		kit.Labelled("Question", question),
		f.waitsForField(),
		newTakesEditor(f),
		f.conditionField(),
		kit.Row(0, f.deadlineField()),
	}
}

func (f *stepForm) agentViews() []kit.View {
	text := kit.NewInput("The request").MultiLine(1, 6)
	f.bindText(text, func(s *team.Step) *string { return &s.Text })

	followUp := f.durationField("Follow up after", func(s *team.Step) *yamldoc.Span { return &s.Late })
	timing := kit.Row(theme.Spacing, f.deadlineField(), followUp, kit.FixedWidth(130, f.deliveryField()))

	views := []kit.View{
		f.header(),
		kit.Labelled("Text", text),
		f.waitsForField(),
		newTakesEditor(f),
		f.conditionField(),
		timing,
	}

	return append(views, f.ownInputViews()...)
}

func (f *stepForm) header() kit.View {
	name := cmp.Or(f.step.Agent, questionStepTitle)
	if skill := f.roster().SkillOf(&f.step); skill != nil {
		name += " · " + skill.Name
	}

	title := kit.NewLabel(name, theme.Heading)
	id := kit.NewLabel(f.step.ID, theme.ID)
	drop := kit.NewButton(kit.SmallLink, "Drop this step", func() { f.planPane.dropStep(f.step.ID) })
	titleRow := kit.Row(theme.Spacing, title, kit.Grow(id), drop)

	return kit.Column(3, titleRow, kit.NewText(f.step.Reason, theme.Caption))
}

// ownInputViews returns the form of the values that only this step gets, or nil if its skill has no fields.
func (f *stepForm) ownInputViews() []kit.View {
	doc := f.roster().StepForm(&f.step)
	if doc == nil {
		return nil
	}

	heading := kit.Column(3,
		kit.NewLabel("This step's input", theme.Strong),
		kit.NewText("These values override the team's.", theme.Caption),
	)
	fields := newSchemaForm(doc, f.step.Input.Value, func(shape schema.Shape, edited *jsondoc.Value) {
		f.editStep(func(s *team.Step) { s.Input.Value = copyFields(s.Input.Value, edited, shape) })
	}, func() {})

	return []kit.View{kit.Separator(), heading, fields}
}

// bindText makes an input show and edit one of the step's strings.
func (f *stepForm) bindText(input *kit.Input, field func(*team.Step) *string) {
	input.SetText(*field(&f.step))
	input.OnChanged = func(text string) {
		f.editStep(func(s *team.Step) { *field(s) = text })
	}
}

func (f *stepForm) conditionField() kit.View {
	input := kit.NewInput("Always").Monospace()
	f.bindText(input, func(s *team.Step) *string { return &s.When })

	return kit.Labelled("Only if", f.withResultMenu(input, " == "))
}

func (f *stepForm) deadlineField() kit.View {
	return f.durationField("Deadline", func(s *team.Step) *yamldoc.Span { return &s.Deadline })
}

func (f *stepForm) durationField(label string, field func(*team.Step) *yamldoc.Span) kit.View {
	input := kit.NewInput("Like 30s")
	input.SetText(field(&f.step).String())
	input.OnChanged = func(text string) {
		duration, err := yamldoc.ParseSpan(text)
		input.SetInvalid(err != nil)
		if err != nil {
			f.editor.inputErrors[label] = fmt.Errorf("%s: %w", label, err)
			return
		}

		delete(f.editor.inputErrors, label)
		f.editStep(func(s *team.Step) { *field(s) = duration })
	}

	return kit.Grow(kit.Labelled(label, input))
}

func (f *stepForm) deliveryField() kit.View {
	deliveries := append([]run.Delivery{""}, team.Deliveries...)
	labels := []string{"Automatic", "Stream", "Instant reply", "Polling", "Webhook"}

	picker := kit.NewSelect(nil)
	picker.OnPicked = func(i int) {
		picker.SetOptions(labels, i, "")
		f.editStep(func(s *team.Step) { s.Delivery = deliveries[i] })
	}

	selected := slices.Index(deliveries, f.step.Delivery)
	picker.SetOptions(labels, selected, string(f.step.Delivery))

	return kit.Labelled("Delivery", picker)
}

// waitsForField has a chip for each other step. It returns nil if there are none.
func (f *stepForm) waitsForField() kit.View {
	others := f.otherSteps()
	if len(others) == 0 {
		return nil
	}

	chips := kit.Flow(6)
	for _, other := range others {
		chips.Add(f.waitsForChip(other.ID))
	}

	return kit.Labelled("Waits for", chips)
}

func (f *stepForm) waitsForChip(otherID string) kit.View {
	chip := kit.NewButton(kit.Chip, otherID, nil)
	chip.SetOn(slices.Contains(f.step.After, otherID))
	chip.OnTapped = func() {
		f.editStep(func(s *team.Step) {
			wasOn := slices.Contains(s.After, otherID)
			if wasOn {
				s.After = withoutID(s.After, otherID)
			} else {
				s.After = append(slices.Clone(s.After), otherID)
			}
			chip.SetOn(!wasOn)
		})
	}

	return chip
}

// withResultMenu gives an input a menu of references to the other steps' results, each followed by a suffix.
func (f *stepForm) withResultMenu(input *kit.Input, suffix string) *kit.Input {
	return withSuggestions(input, "Pick a result", func() []string {
		var suggestions []string
		for _, other := range f.otherSteps() {
			for _, reference := range f.roster().SuggestReferences(&other) {
				suggestions = append(suggestions, string(reference)+suffix)
			}
		}

		return suggestions
	})
}

// withSuggestions gives an input a button that opens a menu of texts to fill it with.
func withSuggestions(input *kit.Input, buttonName string, suggest func() []string) *kit.Input {
	showMenu := func() {
		var items []kit.MenuItem
		for _, text := range suggest() {
			fill := func() {
				input.SetText(text)
				input.OnChanged(text)
				kit.Focus(input)
			}
			items = append(items, kit.MenuItem{Label: text, Action: fill})
		}

		if items == nil {
			items = []kit.MenuItem{{Label: "No suggestions; type it instead"}}
		}

		kit.ShowMenu(input, items...)
	}

	button := kit.NewIconButton(kit.IconDown, buttonName, showMenu)
	return input.WithTrailing(button.WithoutTabStop())
}

// withoutID returns a copy of ids that lacks one.
func withoutID(ids []string, id string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(other string) bool { return other == id })
}

// withoutStep returns a copy of steps that lacks the one with an id.
func withoutStep(steps []team.Step, id string) []team.Step {
	return slices.DeleteFunc(slices.Clone(steps), func(s team.Step) bool { return s.ID == id })
}
