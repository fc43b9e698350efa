package teams

import (
	"context"
	"strings"

	"a2adesk/core/team"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/teamfiles"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
)

// member is one of the team's specialists, as it is now.
type member struct {
	// Specialist is nil for a step whose member is not in the team, or that has none.
	*team.Specialist
	page *Page

	// demo is the name of the demo agent that it is, if it is one.
	demo      string
	condition workbench.DemoCondition
	// isControlled is set if this window can stop and slow it.
	isControlled bool
}

func (p *Page) memberOf(step *team.Progress) member { return p.member(p.roster.Find(step.Agent)) }

func (p *Page) member(specialist *team.Specialist) member {
	m := member{Specialist: specialist, page: p}
	if specialist == nil {
		return m
	}

	if agent, _ := p.bench.Agents.Get(specialist.AgentID); agent.Demo != "" {
		m.demo = agent.Demo
		m.condition, m.isControlled = p.bench.DemoCondition(m.demo)
	}

	return m
}

// standIn returns the name of the agent that has the member's place, if that is not the member's own name.
func (m member) standIn() string {
	if m.Specialist == nil || m.Card == nil || m.Card.Name == m.Name {
		return ""
	}

	return m.Card.Name
}

// labelFor names what toggle would do.
func (m member) labelFor(condition workbench.DemoCondition) string {
	switch {
	case condition == workbench.DemoStopped && m.condition == condition:
		return "Start"
	case condition == workbench.DemoStopped:
		return "Stop"
	case m.condition == condition:
		return "Speed up"
	default:
		return "Slow down"
	}
}

// toggle puts a demo agent in a condition or, if it is in that one, back to normal.
func (m member) toggle(condition workbench.DemoCondition) {
	if m.condition == condition {
		condition = workbench.DemoNormal
	}

	m.setCondition(condition)
}

func (m member) setCondition(condition workbench.DemoCondition) {
	bench := m.page.bench
	bench.SetDemoCondition(m.demo, condition)
	m.page.host.Changed()

	m.page.checks.Add(func(ctx context.Context) func() {
		bench.CheckDemo(ctx, m.demo)
		return nil
	})
}

// offerSwaps shows a menu of the agents that could take the member's place.
func (m member) offerSwaps(anchor kit.View) {
	roster := m.page.roster

	loop.Go(func(context.Context) func() {
		var items []kit.MenuItem
		wasFitting := true

		for _, other := range m.page.bench.StandInsFor(m.Specialist, roster) {
			item := kit.MenuItem{Label: other.Name, Action: func() { m.swap(other) }, StartsGroup: other.Fits != wasFitting}
			if other.Fits {
				item.Note = "same skills"
			}

			wasFitting = other.Fits
			items = append(items, item)
		}

		if items == nil {
			items = []kit.MenuItem{{Label: "No other agent fits. Add one to the list first."}}
		}

		return func() { kit.ShowMenu(anchor, items...) }
	})
}

// swap gives the member's place to another agent, which then does the member's steps of the last turn.
func (m member) swap(other workbench.StandIn) {
	page := m.page
	swap := func(teams *teamfiles.Library, id string) error {
		return teams.SwapMember(id, *m.Specialist, other.Outsider)
	}

	page.changeTeam(swap, func() {
		page.CatchUp()
		page.FetchCards()
		if page.thread == nil || !page.thread.newest.mayAct() || page.hasLeftEnvironment() {
			return
		}

		turn := page.thread.newest

		var stepIDs []string
		for _, step := range turn.view.Steps {
			if step.Agent == m.Name {
				stepIDs = append(stepIDs, step.ID)
			}
		}
		turn.retryWhenOver(stepIDs)
	})
}

// PaletteItems lists the menu's items that apply, and what can be done to each demo specialist.
func (p *Page) PaletteItems() (items []kit.MenuItem) {
	for _, item := range p.Menu() {
		if item.Action != nil {
			items = append(items, item)
		}
	}

	for i := range p.roster {
		m := p.member(&p.roster[i])
		if !m.isControlled {
			continue
		}

		for _, condition := range []workbench.DemoCondition{workbench.DemoStopped, workbench.DemoSlowed} {
			label := m.labelFor(condition) + " " + m.Name
			items = append(items, kit.MenuItem{Label: label, Note: "Demo agent", Action: func() { m.toggle(condition) }})
		}
	}

	return items
}

// isAllDemo reports whether every member is a demo agent, whose data is made up.
func isAllDemo(roster team.Roster) bool {
	for _, s := range roster {
		if !strings.HasPrefix(s.Agent, team.DemoPrefix) {
			return false
		}
	}

	return len(roster) > 0
}
