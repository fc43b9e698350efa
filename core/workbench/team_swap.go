package workbench

import (
	"slices"

	"a2adesk/core/serve/demo"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/route"
	"a2adesk/core/team"
)

// maxStandIns is how many of the saved agents are looked at. Each one's card is read.
const maxStandIns = 200

// StandIn is an agent that could take a member's place in a team.
type StandIn struct {
	team.Outsider
	// Fits is set if the requests that pick the member would pick it too.
	Fits bool
}

// StandInsFor returns the agents outside a team that fit in a member's place, and then the user's other agents.
// A demo agent need not be in the list. It contacts no one.
func (w *Workbench) StandInsFor(member *team.Specialist, roster team.Roster) []StandIn {
	var fitting, others []StandIn

	offer := func(agent team.Outsider, isDemo bool) {
		if slices.ContainsFunc(roster, func(s team.Specialist) bool { return s.Agent == agent.Agent }) {
			return
		}

		if len(route.FindOverlaps([]*card.Card{member.Card, agent.Card})) > 0 {
			fitting = append(fitting, StandIn{Outsider: agent, Fits: true})
		} else if !isDemo {
			others = append(others, StandIn{Outsider: agent})
		}
	}

	for _, agent := range demoOutsiders() {
		offer(agent, true)
	}

	listed := w.Agents.Saved()
	for _, agent := range listed[:min(len(listed), maxStandIns)] {
		isMember := slices.ContainsFunc(roster, func(s team.Specialist) bool { return s.AgentID == agent.ID })
		if isMember || isDemo(agent) {
			continue
		}

		if found, err := agent.Card(); err == nil {
			offer(team.Outsider{Name: agent.Name(), Agent: w.MentionOf(agent), Card: found.Card}, false)
		}
	}

	for _, named := range w.Workspaces.Current().Workspace.Agents {
		outsider := team.Outsider{Name: namePrefix + named.Name, Agent: namePrefix + named.Name}
		if agent, isKnown, _ := w.KnownAgent(Mention{Text: outsider.Agent}); isKnown {
			found, _ := agent.Card() // With no card, it is only not known to fit.
			outsider.Card = found.Card
		}
		offer(outsider, false)
	}

	return append(fitting, others...)
}

func demoOutsiders() (outsiders []team.Outsider) {
	for _, agent := range demo.Agents() {
		if read, err := card.Read(card.Source{Data: []byte(agent.Card.String())}); err == nil {
			outsiders = append(outsiders, team.Outsider{Name: read.Name, Agent: team.DemoPrefix + agent.Path, Card: read})
		}
	}

	return outsiders
}
