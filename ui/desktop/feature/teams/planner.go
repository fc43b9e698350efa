package teams

import (
	"context"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/team"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// author says who made the plan on show.
type author uint8

const (
	byCards author = iota
	byModel
	byUser
)

// planner shows the plan as a graph, beside the editor of the step that is selected.
type planner struct {
	*kit.Split
	page            *Page
	graph           *graph
	origin, problem *kit.Box
	addStep, keep   *kit.Button
	editor          *editor
	drafts, checks  loop.Queue

	plan   team.Plan
	author author
	// input is the team's form, with the values of fields that the present plan may not have.
	input *jsondoc.Value
	// asking counts the times that the model was asked, so that only its last answer is shown.
	asking int
}

func newPlanner(p *Page) *planner {
	pl := &planner{page: p, origin: kit.Row(12), problem: kit.Column(0)}
	pl.editor = newEditor(pl)
	pl.graph = newGraph(func(stepID string) {
		pl.editor.show(stepID)
		pl.show()
	})

	pl.addStep = kit.NewButton(kit.Link, "Add a step", pl.offerSteps).WithIcon(kit.IconPlus)
	pl.keep = kit.NewButton(kit.Link, "Save as the team's plan", pl.save)
	tools := kit.Row(12, pl.addStep, kit.Spacer(), pl.keep)
	left := kit.NewScroll(kit.Column(0, pl.graph, kit.Rule(), kit.Column(10, tools, pl.origin, pl.problem).Pad(theme.Margin, 12)))
	pl.Split = kit.Grow(kit.SideBySide("team", left, pl.editor, splitAt, 380, 380).Even())
	return pl
}

func (pl *planner) request() string { return strings.TrimSpace(pl.page.request.Text()) }

// needsModel reports whether a model is to draft the plan, and has not for this request.
func (pl *planner) needsModel() bool {
	return pl.page.bench.Planner().URL != "" && len(pl.page.saved.Steps) == 0 && pl.author == byCards
}

// drafter returns the way to make the plan as things stand, which can then run in the background.
func (pl *planner) drafter() func(team.Roster) team.Plan {
	t := pl.page.saved.Team
	plan := pl.plan
	author := pl.author
	request := pl.request()
	input := pl.input
	plan.Steps = slices.Clone(plan.Steps)

	return func(roster team.Roster) team.Plan {
		if author == byCards {
			plan = team.Draft(t, roster, request, input)
		} else {
			plan.Took = 0 // The time of reviewing it is not the run's.
		}

		plan.Request, plan.Input = request, team.Within(input, plan.Steps, roster)
		return plan
	}
}

// retyped drops what was said, or is still to be said, of the request as it was.
func (pl *planner) retyped(string) {
	if pl.author == byModel && pl.request() != pl.plan.Request {
		pl.author = byCards
	}
	pl.asking++
	pl.page.notice.Set()
	pl.redraft()
}

// redraft follows a change of the request or the members. A plan that the user has edited stays.
func (pl *planner) redraft() {
	draft := pl.drafter()
	roster := pl.page.roster
	author := pl.author
	pl.drafts.Replace(func(context.Context) func() {
		plan := draft(roster)
		return func() {
			if pl.author == byCards && author == byCards {
				pl.plan = plan
				pl.editor.show(pl.editor.stepID)
			}
			pl.show()
			pl.page.host.Changed()
		}
	})
}

func (pl *planner) askModel() {
	pl.asking++
	asking := pl.asking
	bench := pl.page.bench
	saved := pl.page.saved
	request := pl.request()
	input := pl.input
	model := bench.Planner()
	pl.page.notice.Set(kit.NewLabel("Asking "+model.Model+" for a plan…", theme.Quiet))

	loop.Go(func(ctx context.Context) func() {
		plan, err := model.Draft(ctx, bench.Client, bench.Roster(ctx, saved.Team), request, nil)
		return func() {
			if asking != pl.asking {
				return
			}

			pl.page.notice.Set(kit.Problem(err))
			if err == nil {
				pl.plan = plan
				pl.author = byModel
				pl.plan.Input = input
				pl.editor.show("")
				pl.show()
				pl.page.host.Changed()
			}
		}
	})
}

// edit changes the plan's steps, which are then the user's.
func (pl *planner) edit(change func(steps []team.Step) []team.Step) {
	pl.plan.Steps = change(slices.Clone(pl.plan.Steps))
	pl.author = byUser
	team.NameSteps(pl.plan.Steps)
	pl.page.notice.Set()
	pl.show()
	pl.page.host.Changed()
}

func (pl *planner) show() {
	roster := pl.page.roster
	draft := pl.drafter()
	pl.graph.show(pl.plan.Preview(roster), pl.editor.stepID, true)
	pl.keep.SetShown(len(pl.plan.Steps) > 0)
	pl.showOrigin()
	blank := pl.request() == "" && pl.author == byCards
	pl.checks.Replace(func(context.Context) func() {
		plan := draft(roster)
		why := fault.From(plan.Check(roster))
		return func() {
			switch {
			case len(roster) == 0:
				pl.problem.Set(kit.NewText("The team has no specialists yet.", theme.Quiet), kit.Row(0, kit.NewButton(kit.Link, "Add specialists", pl.page.showMembers)))
			case why == nil || blank:
				pl.problem.Set()
			case why.Code == team.NobodyFits:
				pl.problem.Set(kit.Notice(why.WithHint("Use the words of their skills, or add a step or a specialist."), theme.Warn))
			default:
				pl.problem.Set(kit.Problem(why.WithHint("")))
			}
		}
	})
}

func (pl *planner) showOrigin() {
	says := func(text string) kit.View { return kit.Grow(kit.NewText(text, theme.Caption)) }
	discard := kit.NewButton(kit.SmallLink, "Start over", func() {
		pl.author = byCards
		pl.redraft()
	})

	switch {
	case pl.author == byUser:
		pl.origin.Set(says("You have edited this plan, so it no longer follows the request."), discard)
	case pl.author == byModel:
		pl.origin.Set(says("Drafted by "+pl.page.bench.Planner().Model+", and checked against the cards and schemas. Nothing is sent until you run it."), discard)
	case len(pl.page.saved.Steps) > 0:
		pl.origin.Set(says("This is the team's saved plan, for any request. Click a step to edit it."), kit.NewButton(kit.SmallLink, "Plan from the cards instead…", pl.forget))
	default:
		pl.origin.Set(says("Planned from the specialists' cards, as you type. Click a step to edit it."))
	}
}

func (pl *planner) offerSteps() {
	add := func(step team.Step) func() {
		return func() {
			step.Reason = "added by you"
			pl.edit(func(steps []team.Step) []team.Step { return append(steps, step) })
			pl.graph.picked(pl.plan.Steps[len(pl.plan.Steps)-1].ID)
		}
	}

	var items []kit.MenuItem
	for _, s := range pl.page.roster {
		if s.Card == nil || len(s.Card.Skills) == 0 {
			items = append(items, kit.MenuItem{Label: s.Name, Action: add(team.Step{Agent: s.Name})})
			continue
		}

		for _, skill := range s.Card.Skills {
			items = append(items, kit.MenuItem{Label: s.Name + " · " + skill.Name, Action: add(team.Step{Agent: s.Name, Skill: skill.ID})})
		}
	}

	kit.ShowMenu(pl.addStep, append(items, kit.MenuItem{Label: "A question to you", Action: add(team.Step{Ask: "Shall the team go on?"})})...)
}

func (pl *planner) save() {
	draft := pl.drafter()
	roster := pl.page.roster
	pl.page.edit(func(t *team.Team) error {
		plan := draft(roster)
		*t = t.WithPlan(plan, roster)
		return plan.Check(roster)
	}, func() { pl.author = byCards })
}

func (pl *planner) forget() {
	kit.Confirm("Discard the team's saved plan?", "Its steps cannot be brought back. Each request will be planned from the cards.", "Discard", func() {
		pl.page.edit(func(t *team.Team) error {
			t.Steps = nil
			return nil
		}, func() {})
	})
}
