package workbench

import (
	"context"
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/run/trace"
	"a2adesk/core/serve/tap/replay"
	"a2adesk/core/team"
)

// addMocks marks the agents that answer from a trace, and adds those that were not mentioned.
// If none was mentioned, it adds every agent of the taps that recorded the trace.
func (t *Taps) addMocks(ctx context.Context, built *commandTap, command TapCommand) error {
	recorded, err := trace.Find(t.bench.Runs, command.Trace)
	if err != nil {
		return err
	}

	mocked, err := replay.Choose(recorded, command.Mocked)
	if err != nil {
		return err
	}

	for _, source := range t.tapsOf(recorded) {
		for _, agent := range source.Agents {
			isMocked := slices.Contains(mocked, agent.Name)
			isWanted := isMocked || (command.Mentions == nil && !agent.IsDemoTeam)
			if !isWanted || built.agent(agent.Name) != nil {
				continue
			}

			found := t.storedCard(source.ID, agent)
			if !isMocked {
				found = t.findRecorded(ctx, source.ID, agent)
			}
			if found.err != nil {
				return found.err
			}

			agent.IsMocked = false
			agent.IsDemoTeam = false
			agent.URL = ""
			built.addWithCard(agent, found)
		}
	}

	for _, name := range mocked {
		if err := t.markMocked(built, recorded, name); err != nil {
			return err
		}
	}

	built.MockedTrace = recorded.ID
	return nil
}

// findRecorded is findCard for a command, which serves demo agents of its own and does not add them to the list.
func (t *Taps) findRecorded(ctx context.Context, tapID string, agent tappedRecord) tapCard {
	if agent.Demo == "" {
		return t.findCard(ctx, tapID, agent)
	}

	_, found := t.findMentioned(ctx, team.DemoPrefix+agent.Demo)
	return found
}

// tapsOf returns the taps that recorded a trace, unless they have been deleted.
func (t *Taps) tapsOf(recorded *trace.Trace) []tapEntry {
	return slices.DeleteFunc(t.entries(), func(entry tapEntry) bool {
		return !slices.ContainsFunc(recorded.Calls, func(call *trace.Call) bool { return call.Tap == entry.ID })
	})
}

// markMocked marks an agent as mocked. If no tap has kept its card, the list of saved agents may have it.
func (t *Taps) markMocked(built *commandTap, recorded *trace.Trace, name string) error {
	for _, call := range recorded.Calls {
		if call.Agent != name || built.agent(name) != nil {
			continue
		}

		summary, _ := t.bench.Runs.Get(call.Run)
		saved, _ := t.bench.Agents.Get(summary.AgentID)

		if found := t.savedCard(saved.ID); found.err == nil {
			agent := tappedRecordOf(saved)
			agent.Name = name
			built.addWithCard(agent, found)
		}
	}

	agent := built.agent(name)
	if agent == nil {
		return fault.New(fault.Usage, "No card of %s has been kept", human.Line(name, 80)).
			WithHint("Give its address or its card's file as an argument.")
	}

	agent.IsMocked = true
	return nil
}
