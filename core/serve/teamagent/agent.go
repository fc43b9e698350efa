// Package teamagent makes a team an A2A agent, which any client or another team can call.
package teamagent

import (
	"context"
	"net/url"
	"strconv"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/google/uuid"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/origin"
	"a2adesk/core/serve/host"
	"a2adesk/core/team"
)

// ExtensionURI marks a team's card, where it lists the addresses of all agents under the team. In a
// message's metadata it lists the teams that the message has passed through.
const ExtensionURI = "urn:a2adesk:team:v1"

// New makes the agent for a team that is to be served on a port.
// It fetches the members' cards to build the team's card. Each task fetches them again.
func New(
	ctx context.Context, t team.Team, environment team.Environment, find team.Finder, runs *team.Manager, port int,
) (host.Agent, team.Roster, error) {
	roster := team.FetchRoster(ctx, t.Members, find)

	for _, address := range memberAddresses(roster) {
		if isLocalPort(address, port) {
			err := fault.New(fault.Usage, "%s would be a member of itself, at %s: that is a cycle", t.Name, address)
			return host.Agent{}, roster, err
		}
	}

	if len(t.Steps) > 0 {
		plan := team.Plan{Request: t.Name, Steps: t.Steps} // Any text will do until a real request comes.
		if err := environment.Check(plan, roster); err != nil {
			return host.Agent{}, roster, err
		}
	}

	e := &executor{
		team:        t,
		environment: environment,
		find:        find,
		runs:        runs,
		id:          uuid.NewString(),
		tasks:       map[a2a.TaskID]*task{},
	}

	// The card has the team's request as an example, which a caller must be able to send as it stands.
	example, err := environment.Preview(team.Plan{Request: t.Request})
	if err != nil {
		return host.Agent{}, roster, err
	}
	t.Request = example.Request

	return host.Agent{Path: "team", Card: buildCard(t, roster), Executor: e}, roster, nil
}

// isLocalPort reports whether an address leads to a port on the loopback interface.
func isLocalPort(address string, port int) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	return origin.IsLoopback(parsed.Hostname()) && parsed.Port() == strconv.Itoa(port)
}
