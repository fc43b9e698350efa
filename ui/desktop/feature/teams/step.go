package teams

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/run"
	"a2adesk/core/team"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// change edits the step on show.
func (e *editor) change(edit func(*team.Step)) {
	e.planner.edit(func(steps []team.Step) []team.Step {
		if i := slices.IndexFunc(steps, func(s team.Step) bool { return s.ID == e.stepID }); i >= 0 {
			edit(&steps[i])
		}
		return steps
	})
}

// text makes a box for one of the step's texts.
func (e *editor) text(input *kit.Input, step *team.Step, of func(*team.Step) *string) *kit.Input {
	input.SetText(*of(step))
	input.OnChanged = func(text string) { e.change(func(s *team.Step) { *of(s) = text }) }
	return input
}

func (e *editor) span(label string, step *team.Step, of func(*team.Step) *yamldoc.Span) kit.View {
	input := kit.NewInput("Like 30s")
	input.SetText(of(step).String())
	input.OnChanged = func(text string) {
		span, err := yamldoc.ParseSpan(text)
		input.SetInvalid(err != nil)
		if err != nil {
			e.unreadable[label] = fmt.Errorf("%s: %w", label, err)
			return
		}

		delete(e.unreadable, label)
		e.change(func(s *team.Step) { *of(s) = span })
	}

	return kit.Grow(kit.Labelled(label, input))
}

func (e *editor) showStep(step team.Step) {
	roster := e.planner.page.roster
	title := cmp.Or(step.Agent, "A question to you")
	if skill := roster.SkillOf(&step); skill != nil {
		title += " · " + skill.Name
	}

	drop := kit.NewButton(kit.SmallLink, "Drop this step", func() {
		e.planner.edit(func(steps []team.Step) []team.Step {
			for i := range steps {
				steps[i].After = slices.DeleteFunc(slices.Clone(steps[i].After), func(id string) bool { return id == step.ID })
			}
			return slices.DeleteFunc(steps, func(s team.Step) bool { return s.ID == step.ID })
		})

		e.planner.graph.picked("")
	})

	header := kit.Column(3, kit.Row(theme.Gap, kit.NewLabel(title, theme.Heading), kit.Grow(kit.NewLabel(step.ID, theme.ID)), drop), kit.NewText(step.Reason, theme.Caption))
	when := e.text(kit.NewInput("Always").Monospace(), &step, func(s *team.Step) *string { return &s.When })
	links := []kit.View{e.waits(step), e.takes(step), kit.Labelled("Only if", e.withReferences(when, " == "))}
	deadline := e.span("Deadline", &step, func(s *team.Step) *yamldoc.Span { return &s.Deadline })
	if step.Agent == "" {
		question := e.text(kit.NewInput("What to ask").Lines(2, 6), &step, func(s *team.Step) *string { return &s.Ask })
		e.set(slices.Concat([]kit.View{header, kit.Labelled("Question", question)}, links, []kit.View{kit.Row(0, deadline)})...)
		return
	}

	views := slices.Concat([]kit.View{
		header, kit.Labelled("Text", e.text(kit.NewInput("The request").Lines(1, 6), &step, func(s *team.Step) *string { return &s.Text })),
	}, links, []kit.View{
		kit.Row(theme.Gap, deadline, e.span("Follow up after", &step, func(s *team.Step) *yamldoc.Span { return &s.Late }), kit.Fixed(130, e.delivery(step))),
	})

	if doc := roster.OwnForm(&step); doc != nil {
		views = append(views, kit.Rule(), kit.Column(3, kit.NewLabel("Its own input", theme.Strong), kit.NewText("These go before the team's values.", theme.Caption)),
			formOf(doc, step.Input.Value, func(value *jsondoc.Value) {
				e.change(func(s *team.Step) { s.Input.Value = merged(s.Input.Value, doc, value) })
			}))
	}

	e.set(views...)
}

func (e *editor) delivery(step team.Step) *kit.Box {
	ways := append([]run.Delivery{""}, team.Deliveries...)
	labels := []string{"Automatic", "Stream", "Instant reply", "Polling", "Webhook"}
	picker := kit.NewSelect(nil)
	picker.OnPicked = func(i int) {
		picker.SetOptions(labels, i, "")
		e.change(func(s *team.Step) { s.Delivery = ways[i] })
	}

	picker.SetOptions(labels, slices.Index(ways, step.Delivery), string(step.Delivery))
	return kit.Labelled("Delivery", picker)
}

// others returns the plan's steps besides the one on show.
func (e *editor) others() []team.Step {
	return slices.DeleteFunc(slices.Clone(e.planner.plan.Steps), func(s team.Step) bool { return s.ID == e.stepID })
}

func (e *editor) waits(step team.Step) kit.View {
	chips := kit.Flow(6)
	for _, other := range e.others() {
		chip := kit.NewButton(kit.Chip, other.ID, nil)
		chip.SetOn(slices.Contains(step.After, other.ID))
		chip.OnTapped = func() {
			e.change(func(s *team.Step) {
				waited := slices.Contains(s.After, other.ID)
				s.After = slices.DeleteFunc(slices.Clone(s.After), func(id string) bool { return id == other.ID })
				if !waited {
					s.After = append(s.After, other.ID)
				}
				chip.SetOn(!waited)
			})
		}

		chips.Add(chip)
	}

	if chips.Len() == 0 {
		return nil
	}

	return kit.Labelled("Waits for", chips)
}

// withMenu gives a box a button that offers texts for it.
func withMenu(input *kit.Input, name string, texts func() []string) *kit.Input {
	return input.With(kit.NewIconButton(kit.IconDown, name, func() {
		var items []kit.MenuItem
		for _, text := range texts() {
			items = append(items, kit.MenuItem{Label: text, Action: func() {
				input.SetText(text)
				input.OnChanged(text)
				kit.Focus(input)
			}})
		}

		if items == nil {
			items = []kit.MenuItem{{Label: "Nothing to offer; type it"}}
		}

		kit.ShowMenu(input, items...)
	}).ForMouse())
}

func (e *editor) withReferences(input *kit.Input, suffix string) *kit.Input {
	return withMenu(input, "Pick a result", func() (texts []string) {
		for _, other := range e.others() {
			for _, reference := range e.planner.page.roster.References(&other) {
				texts = append(texts, string(reference)+suffix)
			}
		}
		return texts
	})
}

// takes edits which fields are filled from earlier results. A row that is half filled is not in the plan, and holds up a run.
func (e *editor) takes(step team.Step) kit.View {
	type row struct{ field, from *kit.Input }
	var rows []row
	list := kit.Column(6)
	var views []kit.View

	commit := func(string) {
		takes := map[string]team.Reference{}
		delete(e.unreadable, "take")
		for _, r := range rows {
			if field, from := strings.TrimSpace(r.field.Text()), strings.TrimSpace(r.from.Text()); field != "" && from != "" {
				takes[field] = team.Reference(from)
			} else if field+from != "" {
				e.unreadable["take"] = fmt.Errorf("a value to take needs both a field and a result, and %s has only one", field+from)
			}
		}

		e.change(func(s *team.Step) { s.Take = takes })
	}

	add := func(field, from string) kit.View {
		r := row{kit.NewInput("Field").Monospace(), kit.NewInput("step/pointer").Monospace()}
		r.field.SetText(field)
		r.from.SetText(from)
		r.field.OnChanged, r.from.OnChanged, rows = commit, commit, append(rows, r)
		view := kit.Row(6, kit.Fixed(140, withMenu(r.field, "Pick a field", func() []string { return e.planner.page.roster.Fields(&step) })),
			kit.NewLabel("from", theme.Quiet), kit.Grow(e.withReferences(r.from, "")))
		views = append(views, view.Add(kit.NewIconButton(kit.IconClose, "Take it no more", func() {
			rows = slices.DeleteFunc(rows, func(other row) bool { return other == r })
			view.Hide()
			commit("")
		})))

		list.Set(views...)
		return view
	}

	for _, field := range slices.Sorted(maps.Keys(step.Take)) {
		add(field, string(step.Take[field]))
	}

	return kit.Column(3, kit.Row(0, kit.NewLabel("Takes from earlier results", theme.Body), kit.Spacer(),
		kit.NewButton(kit.SmallLink, "Take a value", func() { kit.Focus(add("", "")) }).WithIcon(kit.IconPlus)), list)
}
