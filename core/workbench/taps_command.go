package workbench

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/connect/client"
	"a2adesk/core/serve/tap"
	"a2adesk/core/serve/tap/faults"
	"a2adesk/core/team"
)

// TapCommand describes a tap that lasts as long as a command.
type TapCommand struct {
	// Mentions may be empty if there is a trace.
	Mentions []string
	// Port is the first agent's, and each further agent has the next. If it is zero, each agent has the port that it
	// last had, or else a free one.
	Port   int
	Faults []faults.Typed
	// Trace is what trace.Find takes, or empty if no agent is mocked.
	Trace string
	// Mocked names the agents that answer from the trace. The default is that of replay.Specialists.
	Mocked []string
	// Watch is as in tap.Tap.
	Watch func(tap.Passed)
}

// commandTap is a command's tap while its agents are gathered.
type commandTap struct {
	tapRecord
	cards tapCards
}

func (c *commandTap) addWithCard(agent tappedRecord, found tapCard) {
	agent.describe(found)
	c.cards[c.add(agent)] = found
}

// Serve starts a command's tap, and returns its id. A command with the same agents as an earlier one has the same tap.
// No window starts it unasked.
func (t *Taps) Serve(ctx context.Context, command TapCommand) (string, error) {
	built := &commandTap{tapRecord: tapRecord{IsCommand: true}, cards: tapCards{}}

	for _, text := range command.Mentions {
		agent, found := t.findMentioned(ctx, text)
		if found.err != nil {
			return "", found.err
		}

		if !slices.ContainsFunc(built.Agents, agent.isSameAgent) {
			built.addWithCard(agent, found)
		}
	}

	if command.Trace != "" {
		if err := t.addMocks(ctx, built, command); err != nil {
			return "", err
		}
	}

	for _, typed := range command.Faults {
		rules, err := typed.For(built.outlines())
		if err != nil {
			return "", err
		}
		built.Faults = append(built.Faults, rules...)
	}

	t.continueEarlierTap(&built.tapRecord)
	if err := built.numberPorts(command.Port); err != nil {
		return "", err
	}

	return t.create(ctx, built.tapRecord, built.cards, tapOptions{mayMove: command.Port == 0, watch: command.Watch})
}

// findMentioned fetches the card of the agent that a text stands for. If the agent is down, it uses a stored card.
func (t *Taps) findMentioned(ctx context.Context, text string) (tappedRecord, tapCard) {
	w := t.bench

	lookup, err := w.Locate(Mention{Text: text})
	if err != nil {
		return tappedRecord{}, tapCard{err: err}
	}

	agent, err := w.Find(ctx, lookup)

	record := tappedRecord{
		AgentID:     agent.Saved.ID,
		Ref:         client.Ref{URL: lookup.Ref.URL, File: lookup.Ref.File, Alias: lookup.Ref.Alias},
		Environment: agent.Environment.Name,
	}
	if name, isDemo := strings.CutPrefix(strings.TrimSpace(text), team.DemoPrefix); isDemo {
		record.Demo = name
	}

	// A command serves demo agents of its own, at addresses that no saved agent has.
	if saved, _, _ := w.KnownAgent(Mention{Text: text}); saved.Demo != "" {
		record.Demo = saved.Demo
		record.AgentID = saved.ID
	}

	found := tapCard{err: err}
	if err == nil {
		agent, _ = w.LoadSchemas(ctx, agent) // Without a schema, only its data goes unjudged.
		found.Found = agent.Found
	} else if fault.From(err).Transient() && ctx.Err() == nil {
		found = t.lastKnownCard(&record, err)
	}

	if found.err == nil {
		record.Name = found.Card.Name
	}
	return record, found
}

// lastKnownCard returns the card that the list or a tap has of an agent, or else the cause of needing it.
func (t *Taps) lastKnownCard(agent *tappedRecord, cause error) tapCard {
	found := tapCard{err: cause}

	if saved, isListed := t.bench.Agents.Match(agent.Ref, agent.Ref.URL); isListed {
		agent.AgentID = saved.ID
		found = t.savedCard(saved.ID)
	}

	for _, entry := range slices.Backward(t.entries()) {
		if i := slices.IndexFunc(entry.Agents, agent.isSameAgent); i >= 0 && found.err != nil {
			found = t.storedCard(entry.ID, entry.Agents[i])
		}
	}

	if found.err != nil {
		return tapCard{err: cause}
	}

	found.isOld = true
	return found
}

// continueEarlierTap gives a record the id, the name and the ports of an idle command's tap with the same agents.
func (t *Taps) continueEarlierTap(record *tapRecord) {
	record.ID = newTapID()

	for _, earlier := range t.entries() {
		isIdle := earlier.running == nil && !t.bench.Store.IsClaimed(tapClaim(earlier.ID))
		if !earlier.IsCommand || !isIdle || !maps.Equal(earlier.environments(), record.environments()) {
			continue
		}

		record.ID = earlier.ID
		record.Name = earlier.Name
		for i, agent := range record.Agents {
			record.Agents[i].Port = cmp.Or(agent.Port, earlier.agent(agent.Name).Port)
		}
		return
	}
}

// environments returns each agent's environment, by the agent's name.
func (r *tapRecord) environments() map[string]string {
	byName := map[string]string{}
	for _, agent := range r.Agents {
		byName[agent.Name] = agent.Environment
	}

	return byName
}

// numberPorts gives the agents consecutive ports, unless the first is zero.
func (r *tapRecord) numberPorts(first int) error {
	if first == 0 {
		return nil
	}

	if highest := math.MaxUint16 + 1 - len(r.Agents); first < 0 || first > highest {
		const format = "With %s, the first port is from 1 to %d, not %d"
		return fault.New(fault.Usage, format, human.Count(len(r.Agents), "agent"), highest, first)
	}

	for i := range r.Agents {
		r.Agents[i].Port = first + i
	}

	return nil
}
