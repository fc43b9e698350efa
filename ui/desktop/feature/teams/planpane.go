package teams

import (
	"context"
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/team"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// planAuthor says who made the plan that is shown.
type planAuthor uint8

const (
	// byTeam is the team's saved plan or, if it has none, one routed from the specialists' cards.
	byTeam planAuthor = iota
	byModel
	byUser
)

// planPane shows the plan for a conversation's first request as a graph. The selected step is edited beside it.
type planPane struct {
	*kit.Scroll
	page      *Page
	draftJobs loop.Queue
	checkJobs loop.Queue

	graph         *graph
	editor        *editor
	stepBar       *stepBar
	addStepButton *kit.Button
	saveButton    *kit.Button
	authorRow     *kit.Box
	controls      *kit.Box
	problemArea   *kit.Box

	plan    team.Plan
	preview team.View
	author  planAuthor
	// base is the team as it was when the user began to edit its plan.
	base team.Team
	// generation goes up when the model is asked or the request changes, so that a stale reply is dropped.
	generation int
}

func newPlanPane(page *Page) *planPane {
	p := &planPane{page: page, authorRow: kit.Row(12), problemArea: kit.Column(0)}
	p.editor = newEditor(p)
	p.graph = newGraph(page, p.pickNode)
	p.stepBar = newStepBar(page, func() { p.selectStep("") })
	p.addStepButton = kit.NewButton(kit.Link, "Add a step", p.showAddStepMenu).WithIcon(kit.IconPlus)
	p.saveButton = kit.NewButton(kit.Link, "Save as the team's plan", p.savePlan)

	buttons := kit.Row(12, p.addStepButton, kit.Spacer(), p.saveButton)
	p.controls = kit.Column(10, buttons, p.authorRow)
	footer := kit.Column(10, p.controls, p.problemArea).Pad(theme.Margin, 12)
	p.Scroll = kit.NewScroll(kit.Column(0, p.graph, kit.Separator(), p.stepBar, footer))

	return p
}

// pickNode opens the team's form for the orchestrator's node, and a step's settings for any other.
func (p *planPane) pickNode(stepID string) {
	p.selectStep(stepID)
	if stepID == "" {
		p.page.composer.form.setOpen(true)
	}
}

// selectStep edits a step, or none if the id is empty.
func (p *planPane) selectStep(stepID string) {
	p.editor.show(stepID)
	p.update()
	p.page.host.Changed()
}

// catchUp shows what has become of the members.
func (p *planPane) catchUp() {
	var selected *team.Progress
	for i := range p.preview.Steps {
		if p.preview.Steps[i].ID == p.editor.stepID {
			selected = &p.preview.Steps[i]
		}
	}

	p.graph.showPlan(&p.preview, p.editor.stepID)
	p.stepBar.show(nil, selected)
	p.controls.SetShown(!p.page.isPresenting)
}

// forgetDraft is for when a conversation has begun. A model's plan was for that request alone.
func (p *planPane) forgetDraft() {
	p.editor.show("")
	if p.author == byModel {
		p.author = byTeam
	}
}

// needsModelDraft reports whether a model should draft the plan, and has not yet for this request.
func (p *planPane) needsModelDraft() bool {
	hasModel := p.page.bench.Planner().URL != ""
	return hasModel && !p.hasSavedPlan() && p.author == byTeam
}

func (p *planPane) hasSavedPlan() bool { return len(p.page.saved.Steps) > 0 }

// planBuilder copies the pane's state into a function that builds the plan, and may run in the background.
func (p *planPane) planBuilder(request string) func(team.Roster) team.Plan {
	savedTeam := p.page.saved.Team
	environment := p.page.bench.TeamEnvironment()
	author := p.author
	input := p.page.composer.form.values
	plan := p.plan
	plan.Steps = slices.Clone(plan.Steps)

	return func(roster team.Roster) team.Plan {
		if author == byTeam {
			plan = environment.DraftPlan(savedTeam, roster, request, input)
		} else {
			plan.PlanningTime = 0 // The time spent reviewing a plan is not part of the run.
		}

		plan.Request = request
		plan.Input = team.FilterInput(input, plan.Steps, roster)

		return plan
	}
}

// onRequestChanged drops the notice and any model's plan for the previous request, even one still on its way.
func (p *planPane) onRequestChanged() {
	if p.author == byModel && p.page.composer.text() != p.plan.Request {
		p.author = byTeam
	}

	p.generation++
	p.page.notice.Set()
	p.redraft()
}

// redraft plans again after the request or the members have changed. A user's or model's plan is kept.
func (p *planPane) redraft() {
	buildPlan := p.planBuilder(p.page.composer.text())
	roster := p.page.roster
	authorAtStart := p.author

	p.draftJobs.Replace(func(context.Context) func() {
		plan := buildPlan(roster)

		return func() {
			if authorAtStart == byTeam && p.author == byTeam {
				p.plan = plan
				p.editor.show(p.editor.stepID)
			}
			p.update()
			p.page.composer.form.update()
			p.page.host.Changed()
		}
	})
}

func (p *planPane) askModel() {
	p.generation++
	generation := p.generation
	bench := p.page.bench
	savedTeam := p.page.saved.Team
	request := p.page.composer.text()
	input := p.page.composer.form.values
	planner := bench.Planner()

	p.page.notice.Set(kit.NewLabel("Asking "+planner.Model+" for a plan…", theme.MutedBody))

	loop.Go(func(ctx context.Context) func() {
		roster := bench.LoadRoster(ctx, savedTeam)
		plan, err := bench.DraftWithModel(ctx, planner, roster, request, nil)

		return func() {
			if generation != p.generation {
				return
			}

			p.page.showError(err)
			if err != nil {
				return
			}

			p.plan = plan
			p.plan.Input = input
			p.author = byModel
			p.selectStep("")
			p.page.composer.form.update()
		}
	})
}

// editSteps changes a copy of the plan's steps, and marks the plan as the user's.
func (p *planPane) editSteps(change func(steps []team.Step) []team.Step) {
	p.plan.Steps = change(slices.Clone(p.plan.Steps))
	if p.author != byUser {
		p.base = p.page.saved.Team
	}
	p.author = byUser
	team.AssignStepIDs(p.plan.Steps)

	p.page.notice.Set()
	p.update()
	p.page.composer.form.update()
	p.page.host.Changed()
}

// update shows the plan, and checks it in the background.
func (p *planPane) update() {
	roster := p.page.roster
	buildPlan := p.planBuilder(p.page.composer.text())
	environment := p.page.bench.TeamEnvironment()
	awaitsRequest := p.page.composer.text() == "" && p.author == byTeam

	p.preview = p.plan.Preview(roster)
	p.saveButton.SetShown(len(p.plan.Steps) > 0 && !p.isClashing())
	p.showAuthor()

	p.checkJobs.Replace(func(context.Context) func() {
		plan := buildPlan(roster)
		problem := fault.From(environment.Check(plan, roster))

		return func() {
			switch {
			case len(roster) == 0:
				message := kit.NewText("The team has no specialists yet.", theme.MutedBody)
				add := kit.NewButton(kit.Link, "Add specialists", p.page.showMembers)
				p.problemArea.Set(message, kit.Row(0, add))
			case unfetched(roster) != nil:
				p.problemArea.Set(p.page.unfetchedNotice(unfetched(roster)))
			case problem == nil || awaitsRequest:
				p.problemArea.Set()
			case problem.Code == team.NoMatchingSkill:
				const hint = "Use words from the specialists' skills, add a step, or send it and choose who takes it."
				p.problemArea.Set(kit.Notice(problem.WithHint(hint), theme.Warning))
			default:
				p.problemArea.Set(kit.ErrorNotice(problem.WithHint("")))
			}
		}
	})
}

// showAuthor says where the plan came from, with a link that discards it.
func (p *planPane) showAuthor() {
	if p.isClashing() {
		p.authorRow.Set(kit.Grow(p.clashNotice()))
		return
	}

	var text string
	var discard kit.View

	switch {
	case p.author == byUser:
		text = "You have edited this plan, so it no longer follows the request."
		discard = kit.NewButton(kit.SmallLink, "Start over", p.startOver)
	case p.author == byModel:
		text = "Drafted by " + p.page.bench.Planner().Model + ", and checked against the cards and schemas. " +
			"Nothing is sent until you run it."
		discard = kit.NewButton(kit.SmallLink, "Start over", p.startOver)
	case p.hasSavedPlan():
		text = "This is the team's saved plan, for any request. Click a step to edit it."
		discard = kit.NewButton(kit.SmallLink, "Plan from the cards instead…", p.confirmDiscardSavedPlan)
	default:
		text = "Planned from the specialists' cards, as you type. Click a step to edit it."
	}

	p.authorRow.Set(kit.Grow(kit.NewText(text, theme.Caption)), discard)
}

func (p *planPane) startOver() {
	p.author = byTeam
	p.redraft()
}
