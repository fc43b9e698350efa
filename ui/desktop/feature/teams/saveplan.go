package teams

import (
	"a2adesk/core/base/fault"
	"a2adesk/core/team"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// isClashing reports whether the team's saved plan has changed since the user began to edit it.
func (p *planPane) isClashing() bool {
	return p.author == byUser && !p.base.HasSamePlan(p.page.saved.Team)
}

func (p *planPane) clashNotice() kit.View {
	keepMine := func() {
		p.base = p.page.saved.Team
		p.savePlan()
	}

	clash := fault.New(fault.Usage, "The team's plan has changed on disk, and you have unsaved edits")
	return kit.Notice(clash, theme.Warning,
		kit.NewButton(kit.Link, "Keep mine", keepMine),
		kit.NewButton(kit.Link, "Take theirs", p.startOver),
	)
}

func (p *planPane) savePlan() {
	buildPlan := p.planBuilder(p.page.composer.text())
	roster := p.page.roster
	environment := p.page.bench.TeamEnvironment()
	seen := p.page.saved.Team

	setPlan := func(t *team.Team) error {
		if !t.HasSamePlan(seen) {
			return fault.New(fault.Usage, "Not saved, because the team's plan has just changed on disk")
		}

		plan := buildPlan(roster)
		*t = t.WithPlan(plan, roster)
		return environment.Check(plan, roster)
	}
	p.page.editTeam(setPlan, p.followSavedPlan)
}

func (p *planPane) followSavedPlan() {
	p.author = byTeam
	p.page.CatchUp()
	p.redraft()
}

func (p *planPane) confirmDiscardSavedPlan() {
	const warning = "Its steps cannot be brought back. Each request will be planned from the cards."

	kit.Confirm("Discard the team's saved plan?", warning, "Discard", func() {
		p.page.editTeam(func(t *team.Team) error {
			t.Steps = nil
			return nil
		}, nil)
	})
}
