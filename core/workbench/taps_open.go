package workbench

import (
	"cmp"
	"context"
	"errors"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/client"
	"a2adesk/core/run/trace"
	"a2adesk/core/serve/host"
	"a2adesk/core/serve/tap"
	"a2adesk/core/serve/tap/relay"
	"a2adesk/core/serve/tap/replay"
)

// open runs a tap unless it is running, and starts a relay for each agent that has a card and lacks one.
func (t *Taps) open(ctx context.Context, entry *tapEntry, cards tapCards, options tapOptions) error {
	if entry.running == nil {
		if err := t.run(entry, options); err != nil {
			return err
		}
	}

	// The demo's team comes last, since it calls the others' relays.
	var errs []error
	for _, isTeamsTurn := range []bool{false, true} {
		for i := range entry.Agents {
			agent := &entry.Agents[i]

			found, isWanted := cards[agent.Name]
			if !isWanted || agent.IsDemoTeam != isTeamsTurn || entry.running.Relay(agent.Name) != nil {
				continue
			}

			if agent.IsDemoTeam {
				found = t.serveDemoTeam(ctx, entry)
			}

			err := t.listen(entry, agent, found, options)
			agent.Fault = fault.From(err)
			errs = append(errs, err)
		}
	}

	return errors.Join(errs...)
}

// run gives a tap its recorder, faults and mocks, before any call can come.
func (t *Taps) run(entry *tapEntry, options tapOptions) error {
	release, isClaimed := t.bench.Store.Claim(tapClaim(entry.ID))
	if !isClaimed {
		return errTapElsewhere
	}

	running := &runningTap{Tap: tap.New(entry.ID, t.bench.Runs), releaseClaim: release}
	running.Watch = options.watch
	running.Faults.Replace(entry.Faults)

	mocks, err := t.loadMocks(entry.MockedTrace, entry.mockedNames())
	running.SetMocks(mocks)
	running.mockFault = fault.From(err)

	entry.running = running
	t.startSharing.Do(func() { t.sharing.Go(t.shareCounts) })

	return nil
}

// loadMocks returns nil if no agent is named.
func (t *Taps) loadMocks(id trace.ID, names []string) (*replay.Mocks, error) {
	if len(names) == 0 {
		return nil, nil
	}

	recorded, err := trace.Find(t.bench.Runs, string(id))
	if err != nil {
		return nil, err
	}

	return replay.Load(t.bench.Runs, recorded, names)
}

// listen starts an agent's relay, and brings its record up to date.
func (t *Taps) listen(entry *tapEntry, agent *tappedRecord, found tapCard, options tapOptions) error {
	if found.err != nil {
		return found.err
	}
	if mismatch := client.FindMismatch(found.Card); mismatch != nil {
		return mismatch.Fault()
	}

	// Calls that the user believes to be mocked must never reach the agent.
	if failure := entry.running.mockFault; failure != nil && agent.IsMocked {
		return fault.New(failure.Code, "%s cannot be mocked: %s", agent.Name, failure.Message).WithHint(failure.Hint)
	}

	relayed := relay.Agent{Found: found.Found, ID: agent.AgentID, Name: agent.Name, Environment: agent.Environment}
	added, err := entry.running.Add(relayed, host.ListenConfig{Port: agent.Port})
	if options.mayMove && errors.Is(err, host.ErrCannotListen) {
		added, err = entry.running.Add(relayed, host.ListenConfig{})
	}
	if err != nil {
		return explainTakenPort(err, agent)
	}

	agent.describe(found)
	agent.Port = added.Port
	agent.URL = added.URL
	agent.CardChanges = added.CardChanges

	return t.keepCard(entry.ID, agent.Name, found.Source)
}

func (a *tappedRecord) describe(found tapCard) {
	a.Address = secret.Mask(nil).URL(cmp.Or(client.AddressOf(found.Card), a.Ref.File))
	a.IsCardOld = found.isOld

	a.Skills = nil
	for _, skill := range found.Card.Skills {
		a.Skills = append(a.Skills, TappedSkill{ID: skill.ID, Name: skill.Name})
	}
}

// explainTakenPort says what to do if an agent cannot have the address that its callers know.
func explainTakenPort(err error, agent *tappedRecord) error {
	if agent.URL == "" || !errors.Is(err, host.ErrCannotListen) {
		return err
	}

	return fault.New(fault.Usage, "%s is not tapped, because its port %d is taken", agent.Name, agent.Port).
		WithDetails(err.Error()).
		WithHint("Free the port and start the tap again, or remove the agent and add it for a new address.")
}
