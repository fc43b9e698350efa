package workbench

import (
	"context"
	"errors"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/client"
	"a2adesk/core/run/request"
	"a2adesk/core/serve/host"
	"a2adesk/core/serve/teamagent"
	"a2adesk/core/team"
)

// demoTeamRef is the built-in team that the demo taps.
const demoTeamRef = team.DemoPrefix + "trip"

// demoTeam is the built-in team, served as an agent.
type demoTeam struct {
	// runner makes the team's calls and its caller's. It shares nothing with the workbench, which sees them only
	// through the tap, as it would another program's.
	runner *Runner
	server *host.Server
}

// StartDemo serves the trip team, taps it and its specialists, sends it a request, and returns the tap's id.
// If the demo has a tap already, it uses that.
func (t *Taps) StartDemo(ctx context.Context) (string, error) {
	trip, err := team.Load(demoTeamRef)
	if err != nil {
		return "", err
	}

	entries := t.entries()
	if i := slices.IndexFunc(entries, func(e tapEntry) bool { return e.DemoRequest != "" }); i >= 0 {
		return entries[i].ID, t.SendDemoRequest(ctx, entries[i].ID, trip.Request)
	}

	record := tapRecord{ID: newTapID(), Resumes: true, DemoRequest: trip.Request}
	record.add(tappedRecord{Name: trip.Name, IsDemoTeam: true})

	for _, member := range trip.Members {
		saved, err := t.bench.EnsureAgent(ctx, mentionOf(member))
		if err != nil {
			return "", err
		}

		if agent := tappedRecordOf(saved); !slices.ContainsFunc(record.Agents, agent.isSameAgent) {
			record.add(agent)
		}
	}

	id, err := t.create(ctx, record, t.findCards(ctx, record.ID, record.Agents), tapOptions{})
	if err != nil {
		return id, err
	}

	return id, t.SendDemoRequest(ctx, id, trip.Request)
}

// SendDemoRequest sends a text to the demo's team through its tap, which it starts if necessary.
// It does not wait for the answer.
func (t *Taps) SendDemoRequest(ctx context.Context, id, text string) error {
	if strings.TrimSpace(text) == "" {
		return fault.New(fault.Usage, "The request is empty")
	}

	runner, address := t.demoCaller(id)
	if runner == nil {
		err := t.Start(ctx, id)

		runner, address = t.demoCaller(id)
		if runner == nil {
			return errors.Join(err, fault.New(fault.Usage, "The demo's team is not being served"))
		}
	}

	agent, err := runner.Find(ctx, Lookup{Ref: client.Ref{URL: address}})
	if err != nil {
		return err
	}

	agent, err = runner.ChooseTarget(ctx, agent)
	if err != nil {
		return err
	}

	_, err = runner.Send(ctx, agent, request.Text(text), nil)
	return err
}

// demoCaller returns the runner that calls the demo's team, and the team's address in the tap, or nil and "".
func (t *Taps) demoCaller(id string) (*Runner, string) {
	t.changeMu.Lock()
	defer t.changeMu.Unlock()

	entry, _ := t.entry(id)
	for _, agent := range entry.Agents {
		if agent.IsDemoTeam && entry.running != nil && entry.running.Relay(agent.Name) != nil {
			return entry.running.demo.runner, agent.URL
		}
	}

	return nil, ""
}

// serveDemoTeam serves the team with its members at their addresses in a running tap, and returns its card.
func (t *Taps) serveDemoTeam(ctx context.Context, entry *tapEntry) tapCard {
	trip, err := team.Load(demoTeamRef)
	if err != nil {
		return tapCard{err: err}
	}

	for i, member := range trip.Members {
		name, _ := strings.CutPrefix(member.Agent, team.DemoPrefix)

		// A member that is not tapped is served by the team's own runner.
		for _, agent := range entry.Agents {
			if agent.Demo == name && entry.running.Relay(agent.Name) != nil {
				trip.Members[i].Agent = agent.URL
			}
		}
	}

	// One is left over if the team could not have its port in the tap.
	if err := entry.running.demo.stop(); err != nil {
		return tapCard{err: err}
	}

	runner := NewRunner(client.New(t.bench.Client.Version), Storeless{})
	served := &demoTeam{runner: runner}
	entry.running.demo = served

	agent, _, err := teamagent.New(ctx, trip, runner.TeamEnvironment(), runner.FindMember, runner.TeamRuns, 0)
	if err != nil {
		return tapCard{err: err}
	}

	served.server, err = host.Start(0, nil, agent)
	if err != nil {
		return tapCard{err: err}
	}

	found, err := runner.Client.FindCard(ctx, client.Ref{URL: served.server.URL(agent)})
	return tapCard{Found: found, err: err}
}

// stop stops a team, which may be nil.
func (d *demoTeam) stop() (err error) {
	if d == nil {
		return nil
	}

	if d.server != nil {
		err = d.server.Close()
	}
	d.runner.Close()
	d.runner.Client.Close()

	return err
}
