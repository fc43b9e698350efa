package checks

import (
	"context"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/check"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// liveOptions is the part of the live checks' dialog that edits their plan.
type liveOptions struct {
	plan      check.Plan
	caseCount *kit.Text
	countJobs loop.Queue
}

// confirmLiveChecks says what would be sent, since a real agent may act on it.
func (v *View) confirmLiveChecks() {
	options := &liveOptions{
		plan:      v.newPlan(),
		caseCount: kit.NewText("", theme.Caption),
	}
	plan := &options.plan
	plan.AllowCalls = true
	plan.AllowSend = true

	title := "Send test messages to " + human.Line(v.agent.Name(), 60) + "?"
	warning := "They go to " + plan.Target.URL + ", and a real agent may act on them. " +
		"The checks touch only the tasks that they create, and cancel those left open."
	taskCount := "Up to three tasks per interface, on " + human.Count(len(plan.Targets), "interface") + "."

	text := kit.NewInput("An example from the card")
	skillField := kit.Labelled("Skill", options.newSkillPicker())
	textField := kit.Labelled("Text that starts a task", text)
	fields := kit.Row(theme.Spacing, kit.FixedWidth(190, skillField), kit.Grow(textField))

	var dialog *kit.Popup
	cancel := kit.NewButton(kit.Secondary, "Cancel", func() { dialog.Close() })
	start := kit.NewButton(kit.Primary, "Send and check", func() {
		plan.Text = strings.TrimSpace(text.Text())
		dialog.Close()
		v.start(*plan)
	})
	buttons := kit.Row(theme.Spacing, kit.Spacer(), cancel, start).PadEach(4, 0, 0, 0)

	body := kit.Column(12,
		kit.NewLabel(title, theme.Heading),
		kit.NewText(warning, theme.MutedBody),
		options.newGroupToggle("Protocol rules", check.Protocol, kit.NewText(taskCount, theme.Caption)),
		options.newGroupToggle("Contract tests", check.Contract, options.caseCount),
		fields,
		buttons,
	)
	dialog = kit.ShowDialog(body.Pad(20, 18), 540)
	dialog.OnSubmit = start.OnTapped
}

// newGroupToggle returns a row with a chip that adds a group of checks to the plan or removes it.
func (o *liveOptions) newGroupToggle(label string, group check.Group, description kit.View) kit.View {
	chip := kit.NewButton(kit.Chip, label, nil)
	chip.SetOn(true)
	chip.OnTapped = func() {
		groups := slices.Clone(o.plan.Groups) // A count in the background may be reading them.
		wasOn := slices.Contains(groups, group)
		if wasOn {
			o.plan.Groups = slices.DeleteFunc(groups, func(g check.Group) bool { return g == group })
		} else {
			o.plan.Groups = slices.Concat(groups, []check.Group{group})
		}
		chip.SetOn(!wasOn)
	}

	chipCell := kit.FixedWidth(128, kit.Row(0, chip))
	return kit.Row(theme.Spacing, chipCell, kit.Grow(description))
}

func (o *liveOptions) newSkillPicker() *kit.Select {
	skills := o.plan.Card.Skills
	names := []string{"Every skill"}
	for _, skill := range skills {
		names = append(names, skill.Name)
	}

	picker := kit.NewSelect(nil)
	picker.OnPicked = func(i int) {
		o.plan.Skill = ""
		if i > 0 {
			o.plan.Skill = skills[i-1].ID
		}
		picker.SetOptions(names, i, "")
		o.countCases()
	}
	picker.OnPicked(0)

	return picker
}

// countCases shows how many inputs the contract tests would send.
func (o *liveOptions) countCases() {
	plan := o.plan
	o.countJobs.Replace(func(context.Context) func() {
		inputs := human.Count(plan.CountContractCases(), "valid, boundary and invalid input")
		return func() { o.caseCount.SetText(inputs+", made from the input schemas.", theme.Caption) }
	})
}
