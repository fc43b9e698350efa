package checks

import (
	"context"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/check"
	"a2adesk/core/check/contract"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// liveOptions is the part of the live checks' dialog that edits their plan.
type liveOptions struct {
	plan      check.Plan
	callCount *kit.Text
	countJobs loop.Queue
	// estimate is nil until the calls have been counted.
	estimate *contract.Estimate
}

// confirmLiveChecks says what would be sent, since a real agent may act on it.
func (v *View) confirmLiveChecks() {
	options := &liveOptions{
		plan:      v.newPlan(),
		callCount: kit.NewText("Counting the calls…", theme.Caption),
	}
	plan := &options.plan
	plan.AllowCalls = true
	plan.AllowSend = true

	v.limits.applyTo(plan)
	limitsForm := newLimitsForm(&v.limits, func() {
		v.limits.applyTo(plan)
		options.showEstimate()
	})

	title := "Send test messages to " + human.Line(v.agent.Name(), 60) + "?"
	warning := "They go to " + plan.Target.URL + ", and a real agent may act on them. " +
		"The checks touch only the tasks that they create, and cancel those left open."
	taskCount := "About five tasks per interface, on " + human.Count(len(plan.Targets), "interface") +
		", and nine per skill to test concurrency."

	text := kit.NewInput("An example from the card")
	skillField := kit.Labelled("Skill", options.newSkillPicker())
	textField := kit.Labelled("Text that starts a task", text)
	fields := kit.Row(theme.Spacing, kit.FixedWidth(190, skillField), kit.Grow(textField))

	var dialog *kit.Popup
	cancel := kit.NewButton(kit.Secondary, "Cancel", func() { dialog.Close() })
	start := kit.NewButton(kit.Primary, "Send and check", func() {
		if !limitsForm.read() {
			return
		}

		plan.Text = strings.TrimSpace(text.Text())
		dialog.Close()
		v.start(*plan)
	})
	buttons := kit.Row(theme.Spacing, kit.Spacer(), cancel, start).PadEach(4, 0, 0, 0)

	body := kit.Column(12,
		kit.NewLabel(title, theme.Heading),
		kit.NewText(warning, theme.MutedBody),
		options.newGroupToggle("Protocol rules", check.Protocol, kit.NewText(taskCount, theme.Caption)),
		options.newGroupToggle("Contract tests", check.Contract, options.callCount),
		fields,
		limitsForm,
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
		o.countCalls()
	}
	picker.OnPicked(0)

	return picker
}

// countCalls shows how many calls the contract tests would make.
func (o *liveOptions) countCalls() {
	plan := o.plan
	o.countJobs.Replace(func(ctx context.Context) func() {
		estimate := plan.CountCalls(ctx)

		return func() {
			o.estimate = &estimate
			o.showEstimate()
		}
	})
}

func (o *liveOptions) showEstimate() {
	if o.estimate != nil {
		o.estimate.Budget = o.plan.Budget
		o.callCount.SetText(o.estimate.String(), theme.Caption)
	}
}
