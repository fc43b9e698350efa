package workbench

import (
	"context"
	"errors"
	"maps"
	"sync"
	"time"

	"a2adesk/core/base/event"
	"a2adesk/core/base/fault"
	"a2adesk/core/run"
)

const (
	// followInterval is the pause between two looks at others' changes, so that a flood of them comes in batches.
	followInterval = 40 * time.Millisecond
	// deathCheckInterval is how soon a process that has died is noticed.
	deathCheckInterval = 500 * time.Millisecond
	followRetryDelay   = 3 * time.Second
)

// The buckets that the workbench itself keeps in memory.
const (
	teamRunsBucket    = "team-runs"
	teamIDsBucket     = "team-ids"
	localAgentsBucket = "local-agents"
	tapsBucket        = "taps"
)

// BucketChanged is published when another process has written to a bucket, in a workbench that follows the others.
type BucketChanged struct {
	event.Base
	// Name is the one that Store.Bucket takes.
	Name string
}

// StoreTrouble is published when others' changes cannot be followed for now, or the store has had to be repaired.
type StoreTrouble struct {
	event.Base
	Fault *fault.Fault
}

// follower keeps a workbench up to date with other processes.
type follower struct {
	bench *Workbench
	// isWindow is set if the user looks at this process.
	isWindow bool

	cancel  context.CancelFunc
	workers sync.WaitGroup

	// missed has the buckets of the changes that could not be taken in, or is nil if there are none.
	missed map[string][]string
	// repaired is the last repair that the user has been told of.
	repaired *fault.Fault
}

// FollowOthers keeps the workbench up to date with what other processes do, until it is closed. A process that lives
// long calls it once. Without it, the workbench shows the store as it was opened, and still loses no one's changes.
func (w *Workbench) FollowOthers() { w.follow(false) }

// FollowOthersAsWindow is FollowOthers for the window. It also takes the store over from a command that has it, and
// serves the agents that another window was serving once that closes.
func (w *Workbench) FollowOthersAsWindow() { w.follow(true) }

func (w *Workbench) follow(isWindow bool) {
	ctx, cancel := context.WithCancel(context.Background())

	f := &follower{bench: w, isWindow: isWindow, cancel: cancel, repaired: w.Store.Repaired()}
	w.follower = f
	f.workers.Go(func() { f.run(ctx) })
}

func (f *follower) stop() {
	if f != nil {
		f.cancel()
		f.workers.Wait()
	}
}

func (f *follower) run(ctx context.Context) {
	f.takeOver(ctx)
	if f.isWindow {
		_, _ = f.bench.Runs.LoadTapped() // Whoever opens one of those runs gets the error.
	}

	isFailing := false
	for ctx.Err() == nil {
		err := f.step(ctx)
		if err != nil && !isFailing && ctx.Err() == nil {
			const text = "What other windows and commands do is not shown for now: %v"
			f.report(fault.New(fault.Storage, text, err).WithHint(fault.From(err).Hint))
		}
		isFailing = err != nil

		if repaired := f.bench.Store.Repaired(); repaired != f.repaired {
			f.repaired = repaired
			f.report(repaired)
		}

		pause := followInterval
		if isFailing {
			pause = followRetryDelay
		}

		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
}

func (f *follower) report(trouble *fault.Fault) {
	f.bench.Client.Events.Publish(StoreTrouble{Fault: trouble})
}

func (f *follower) takeOver(ctx context.Context) {
	if f.isWindow {
		_ = f.bench.Store.TakeOver(ctx) // A guest works as well, and the next step reports an owner that does not.
	}
}

// step takes in the next changes, and then looks for processes that have died.
func (f *follower) step(ctx context.Context) error {
	w := f.bench

	changes, err := w.Store.AwaitChanges(ctx, deathCheckInterval)
	if err != nil {
		return err
	}

	if changes.IsIncomplete { // There may be a new owner.
		f.takeOver(ctx)
	}

	if err := f.takeIn(changes); err != nil {
		return err
	}

	if f.isWindow {
		f.serveWhatOthersLeft(ctx)
	}

	return errors.Join(w.Runs.CheckOthers(), w.TeamRuns.CheckOthers())
}

// takeIn reloads what has changed. After a failure, it reloads all that may have been missed.
func (f *follower) takeIn(changes run.Changes) error {
	if f.missed != nil {
		changes.IsIncomplete = true
		if changes.Keys == nil {
			changes.Keys = map[string][]string{}
		}
		maps.Copy(changes.Keys, f.missed)
	}

	err := f.bench.reload(changes)

	f.missed = nil
	if err != nil {
		f.missed = map[string][]string{}
		for name := range changes.Keys {
			f.missed[name] = nil
		}
	}

	return err
}

func (f *follower) serveWhatOthersLeft(ctx context.Context) {
	w := f.bench

	if err := w.resumeDemoIfLeft(); err != nil {
		f.report(fault.From(err))
	}

	for _, id := range w.leftLocals() {
		f.workers.Go(func() { w.resumeLocal(ctx, id) })
	}

	for _, id := range w.Taps.left() {
		f.workers.Go(func() { w.Taps.resume(ctx, id) })
	}
}

func (w *Workbench) reload(changes run.Changes) (err error) {
	if changes.IsIncomplete {
		err = w.Runs.ReloadAll()
	} else {
		err = w.Runs.Reload(changes.Runs...)
	}

	for name, keys := range changes.Keys {
		err = errors.Join(err, w.reloadBucket(name, keys))
		w.Client.Events.Publish(BucketChanged{Name: name})
	}

	return err
}

// reloadBucket takes in a change to some keys, or to any if there are none.
func (w *Workbench) reloadBucket(name string, keys []string) error {
	switch name {
	case teamRunsBucket:
		return w.TeamRuns.Reload(keys)
	case teamIDsBucket:
		w.Teams.Reload()
		return nil
	case localAgentsBucket:
		return w.reloadLocals()
	case tapsBucket:
		return w.Taps.reload()
	case settingsBucket:
		return errors.Join(w.loadSettings(), w.History.Reload(name))
	default:
		return errors.Join(w.Agents.Reload(name), w.History.Reload(name))
	}
}
