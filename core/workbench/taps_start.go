package workbench

import (
	"context"
	"errors"
	"slices"
	"sync"

	"a2adesk/core/base/fault"
	"a2adesk/core/serve/tap"
)

// runningTap is a tap that this process runs. Taps.changeMu guards all but the Tap.
type runningTap struct {
	*tap.Tap
	releaseClaim func()
	// mockFault says why the mocks could not be loaded, if they could not.
	mockFault *fault.Fault
	// demo is nil unless the demo's team is being served.
	demo *demoTeam
}

// Create starts a new tap for some saved agents, and returns its id. If that fails, nothing of it remains.
func (t *Taps) Create(ctx context.Context, agentIDs ...string) (string, error) {
	record := tapRecord{ID: newTapID(), Resumes: true}
	for _, id := range agentIDs {
		saved, isListed := t.bench.Agents.Get(id)
		if !isListed {
			return "", errNotListed
		}

		if agent := tappedRecordOf(saved); !slices.ContainsFunc(record.Agents, agent.isSameAgent) {
			record.add(agent)
		}
	}
	if record.Agents == nil {
		return "", fault.New(fault.Usage, "A tap needs an agent")
	}

	cards := t.findCards(ctx, record.ID, record.Agents)
	return t.create(ctx, record, cards, tapOptions{})
}

// tapOptions are the settings of one start, which are not stored.
type tapOptions struct {
	// mayMove lets an agent whose port is taken have another.
	mayMove bool
	watch   func(tap.Passed)
}

// create starts a tap whole or not at all. Its record replaces any with the same id.
func (t *Taps) create(ctx context.Context, record tapRecord, cards tapCards, options tapOptions) (string, error) {
	unlock, err := t.lock(record.ID)
	if err != nil {
		return "", err
	}
	defer unlock()

	if earlier, _ := t.entry(record.ID); earlier.running != nil {
		return "", errTapElsewhere
	}

	entry := tapEntry{tapRecord: record}
	if entry.Name == "" {
		entry.Name = t.defaultTapName(record.Agents[0].Name)
	}

	err = t.open(ctx, &entry, cards, options)
	if err == nil {
		err = t.store(&entry)
	}
	if err != nil {
		stored, _, _ := t.records.Load(record.ID) // Without one, every card is a former agent's.
		stored.ID = record.ID

		return "", errors.Join(err, entry.stop(), t.forgetCards(stored))
	}

	t.show(entry)
	return entry.ID, t.forgetCards(entry.tapRecord)
}

// Start starts a stopped tap on the ports that it had. An agent that cannot have its port does not hold up the others,
// and is tried again at the next Start.
func (t *Taps) Start(ctx context.Context, id string) error {
	current, _ := t.entry(id)
	if current.isElsewhere {
		return errTapElsewhere
	}

	waiting := slices.DeleteFunc(slices.Clone(current.Agents), func(a tappedRecord) bool {
		return current.running != nil && current.running.Relay(a.Name) != nil
	})
	cards := t.findCards(ctx, id, waiting)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}

	var openErr error
	err := t.change(id, func(entry *tapEntry) error {
		entry.Resumes = true
		entry.IsCommand = false
		openErr = t.open(ctx, entry, cards, tapOptions{})

		if entry.running != nil && len(entry.running.Relays()) == 0 {
			return entry.stop()
		}
		return nil
	})

	return errors.Join(openErr, err)
}

// Resume starts the taps that were recording when the program last stopped. An agent that fails has the reason in
// its Fault.
func (t *Taps) Resume(ctx context.Context) {
	var starts sync.WaitGroup
	for _, entry := range t.entries() {
		starts.Go(func() { t.resume(ctx, entry.ID) })
	}

	starts.Wait()
}

func (t *Taps) resume(ctx context.Context, id string) {
	if entry, _ := t.entry(id); entry.Resumes && entry.running == nil {
		_ = t.Start(ctx, id) // Its agents have the faults.
	}
}

// Stop stops a tap until the user starts it again. It returns once all its calls are recorded.
func (t *Taps) Stop(id string) error {
	var stopErr error
	err := t.change(id, func(entry *tapEntry) error {
		entry.Resumes = false
		stopErr = entry.stop()
		return nil
	})

	return errors.Join(stopErr, err)
}

// stop stops the tap if it is running, and keeps its last counts.
func (e *tapEntry) stop() error {
	running := e.running
	if running == nil {
		return nil
	}

	err := errors.Join(running.Close(), running.demo.stop())
	e.takeCounts()
	e.running = nil
	running.releaseClaim()

	return err
}

// close stops every tap at shutdown. They are not marked as stopped, so Resume starts them again.
func (t *Taps) close() error {
	defer t.sharing.Wait()

	t.changeMu.Lock()
	defer t.changeMu.Unlock()

	if t.isClosed() {
		return nil
	}
	close(t.closed)

	var errs []error
	for _, entry := range t.entries() {
		errs = append(errs, entry.stop())
		t.show(entry)
	}

	return errors.Join(errs...)
}
