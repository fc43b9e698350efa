package teams

import (
	"a2adesk/core/team"
	"a2adesk/ui/desktop/kit"
)

func (p *planPane) showAddStepMenu() {
	var items []kit.MenuItem
	offer := func(label string, step team.Step) {
		items = append(items, kit.MenuItem{Label: label, Action: func() { p.addStep(step) }})
	}

	for _, specialist := range p.page.roster {
		name := specialist.Name
		if specialist.Card == nil || len(specialist.Card.Skills) == 0 {
			offer(name, team.Step{Agent: name})
			continue
		}

		for _, skill := range specialist.Card.Skills {
			offer(name+" · "+skill.Name, team.Step{Agent: name, Skill: skill.ID})
		}
	}
	offer(questionStepTitle, team.Step{Ask: "Should the team continue?"})

	kit.ShowMenu(p.addStepButton, items...)
}

func (p *planPane) addStep(step team.Step) {
	step.Reason = "added by you"
	p.editSteps(func(steps []team.Step) []team.Step { return append(steps, step) })

	added := p.plan.Steps[len(p.plan.Steps)-1] // editSteps has given it an id.
	p.selectStep(added.ID)
}

// dropStep removes a step, and stops the others from waiting for it.
func (p *planPane) dropStep(stepID string) {
	p.editSteps(func(steps []team.Step) []team.Step {
		for i := range steps {
			steps[i].After = withoutID(steps[i].After, stepID)
			steps[i].DoWithout(stepID)
		}
		return withoutStep(steps, stepID)
	})

	p.selectStep("")
}
