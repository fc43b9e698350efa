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

// confirmLive says what would be sent, since a real agent may act on it.
func (v *View) confirmLive() {
	plan := v.plan(check.Card, check.Schemas, check.Protocol, check.Contract)
	count := kit.NewText("", theme.Caption)
	plan.Call = true
	plan.Send = true
	var counts loop.Queue

	recount := func() {
		asked := plan
		counts.Replace(func(context.Context) func() {
			cases := asked.ContractCases()
			return func() {
				count.SetText(human.Count(cases, "valid, boundary and invalid input")+", made from the input schemas.", theme.Caption)
			}
		})
	}

	option := func(label string, group check.Group, about kit.View) kit.View {
		chip := kit.NewButton(kit.Chip, label, nil)
		chip.SetOn(true)
		chip.OnTapped = func() {
			was := slices.Contains(plan.Groups, group)
			plan.Groups = slices.DeleteFunc(slices.Clone(plan.Groups), func(g check.Group) bool { return g == group })
			if !was {
				plan.Groups = append(plan.Groups, group)
			}
			chip.SetOn(!was)
		}

		return kit.Row(theme.Gap, kit.Fixed(128, kit.Row(0, chip)), kit.Grow(about))
	}

	names := []string{"Every skill"}
	for _, skill := range plan.Card.Skills {
		names = append(names, skill.Name)
	}

	skills := kit.NewSelect(nil)
	text := kit.NewInput("An example from the card")
	skills.OnPicked = func(i int) {
		plan.Skill = ""
		if i > 0 {
			plan.Skill = plan.Card.Skills[i-1].ID
		}
		skills.SetOptions(names, i, "")
		recount()
	}

	skills.OnPicked(0)
	var dialog *kit.Popup
	start := kit.NewButton(kit.Primary, "Send and check", func() {
		plan.Text = strings.TrimSpace(text.Text())
		dialog.Close()
		v.start(plan, true)
	})

	dialog = kit.ShowDialog(kit.Column(12,
		kit.NewLabel("Send test messages to "+human.Line(v.agent.Name(), 60)+"?", theme.Heading),
		kit.NewText("They go to "+plan.Target.URL+", and a real agent may act on them. The checks touch only the tasks that they create, and cancel those left open.", theme.Quiet),
		option("Protocol rules", check.Protocol, kit.NewText("Up to three tasks an interface, and it has "+human.Number(len(plan.Targets))+".", theme.Caption)),
		option("Contract tests", check.Contract, count),
		kit.Row(theme.Gap, kit.Fixed(190, kit.Column(3, kit.NewLabel("Skill", theme.Body), skills)), kit.Grow(kit.Column(3, kit.NewLabel("Text that starts a task", theme.Body), text))),
		kit.Row(theme.Gap, kit.Spacer(), kit.NewButton(kit.Secondary, "Cancel", func() { dialog.Close() }), start).PadEach(4, 0, 0, 0),
	).Pad(20, 18), 540)

	dialog.Submit = start.OnTapped
}
