package workbench

import (
	"context"
	"errors"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/run/trace"
	"a2adesk/core/serve/tap/faults"
)

// AddAgent adds a saved agent to a tap. One that the tap has already is left as it is.
func (t *Taps) AddAgent(ctx context.Context, id, agentID string) error {
	saved, isListed := t.bench.Agents.Get(agentID)
	if !isListed {
		return errNotListed
	}

	agent := tappedRecordOf(saved)
	found := t.findCard(ctx, id, agent)
	if found.err != nil {
		return found.err
	}

	return t.change(id, func(entry *tapEntry) error {
		if slices.ContainsFunc(entry.Agents, agent.isSameAgent) {
			return nil
		}

		agent.describe(found)
		name := entry.add(agent)
		if entry.running == nil {
			return t.keepCard(id, name, found.Source)
		}

		if err := t.listen(entry, entry.agent(name), found, tapOptions{}); err != nil {
			return errors.Join(err, entry.closeRelay(name))
		}
		return nil
	})
}

// RemoveAgent takes the agent with a name out of a tap, with its faults.
func (t *Taps) RemoveAgent(id, name string) error {
	var cleanUpErr error
	err := t.change(id, func(entry *tapEntry) error {
		agent := entry.agent(name)
		if agent == nil {
			return errNotTapped(name)
		}
		if agent.IsDemoTeam {
			entry.DemoRequest = ""
		}

		closeErr := entry.closeRelay(name)
		entry.Agents = slices.DeleteFunc(entry.Agents, func(a tappedRecord) bool { return a.Name == name })
		entry.setFaults(slices.DeleteFunc(entry.Faults, func(r faults.Rule) bool { return r.Agent == name }))

		if entry.running != nil {
			entry.running.StopMocking(name)
		}
		if entry.mockedNames() == nil {
			entry.MockedTrace = ""
		}

		cleanUpErr = errors.Join(closeErr, t.forgetCards(entry.tapRecord))
		return nil
	})

	return errors.Join(err, cleanUpErr)
}

func errNotTapped(name string) error {
	return fault.New(fault.Usage, "The tap has no agent named %q", human.Line(name, 80))
}

func (e *tapEntry) closeRelay(name string) error {
	if e.running == nil || e.running.Relay(name) == nil {
		return nil
	}

	return e.running.Remove(e.running.Relay(name))
}

// Rename changes a tap's name.
func (t *Taps) Rename(id, name string) error {
	name = human.Line(strings.TrimSpace(name), maxTapNameLength)
	if name == "" {
		return fault.New(fault.Usage, "A tap needs a name")
	}

	return t.change(id, func(entry *tapEntry) error {
		entry.Name = name
		return nil
	})
}

// Delete stops a tap and forgets it. Its runs stay in the history.
func (t *Taps) Delete(id string) error {
	unlock, err := t.lock(id)
	if err != nil {
		return err
	}
	defer unlock()

	if err := t.records.Delete(id); err != nil {
		return err
	}

	entry, _ := t.entry(id)
	err = errors.Join(entry.stop(), t.forgetCards(tapRecord{ID: id}))

	t.mu.Lock()
	delete(t.byID, id)
	t.mu.Unlock()

	t.bench.Client.Events.Publish(TapsChanged{})
	return err
}

// SetFaults replaces a tap's faults.
func (t *Taps) SetFaults(id string, rules []faults.Rule) error {
	return t.change(id, func(entry *tapEntry) error {
		agents := entry.outlines()

		// A rule whose skill has left the card can still be switched off.
		for _, rule := range rules {
			isKept := slices.ContainsFunc(entry.Faults, func(old faults.Rule) bool {
				old.IsOff = old.IsOff || rule.IsOff
				return old == rule
			})
			if err := rule.Check(agents); err != nil && !isKept {
				return err
			}
		}

		entry.setFaults(slices.Clone(rules))
		return nil
	})
}

func (e *tapEntry) setFaults(rules []faults.Rule) {
	e.Faults = rules
	e.Hits = nil

	if e.running != nil {
		e.running.Faults.Replace(rules)
	}
}

// Mock has the named agents of a tap answer from a trace. With no names, every call is passed on again.
func (t *Taps) Mock(id string, from trace.ID, names []string) error {
	mocks, err := t.loadMocks(from, names)
	if err != nil {
		return err
	}

	return t.change(id, func(entry *tapEntry) error {
		for _, name := range names {
			if entry.agent(name) == nil {
				return errNotTapped(name)
			}
		}

		entry.MockedTrace = ""
		if mocks != nil {
			entry.MockedTrace = from
		}
		for i, agent := range entry.Agents {
			entry.Agents[i].IsMocked = slices.Contains(names, agent.Name)
		}

		if entry.running != nil {
			entry.running.SetMocks(mocks)
			entry.running.mockFault = nil
		}
		return nil
	})
}
