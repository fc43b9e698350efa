package taps

import (
	"context"
	"time"

	"a2adesk/core/run"
	"a2adesk/core/run/trace"
	"a2adesk/ui/desktop/loop"
)

const (
	minReadInterval = 100 * time.Millisecond
	// restFactor is how many times as long as a reading took the reader rests after it. That keeps a flood of calls,
	// or a huge trace, from taking more than a fifth of one core.
	restFactor = 4
)

// choice says which trace to show. Its zero value is the newest.
type choice struct {
	// run is one of the trace's. A trace's id would not do, since it changes if an earlier call turns up.
	run run.ID
	// selectsRun is set until the run's call has been selected.
	selectsRun bool
}

// reading is a trace as it was at one moment.
type reading struct {
	// diagram is nil if there is no trace.
	diagram     *diagram
	runToSelect run.ID
	// err says why the chosen trace is not the one that was read.
	err error
}

// reader reads a page's trace in the background, one reading at a time, with a rest after each.
type reader struct {
	runs   *run.Manager
	tap    string
	onRead func(reading)

	chosen choice

	// Another tap's calls may have pushed all of this one's out of memory. The store is then searched, but only once.
	// These two belong to the reading that is under way.
	hasSearchedStore bool
	stored           []*trace.Trace

	isWanted  bool
	isReading bool
	isStopped bool
	rest      loop.Timer
}

// choose reads another trace at once.
func (r *reader) choose(c choice) {
	r.chosen = c
	r.rest.Stop()
	r.readSoon()
}

func (r *reader) readSoon() {
	r.isWanted = true
	r.readIfWanted()
}

func (r *reader) stop() {
	r.isStopped = true
	r.rest.Stop()
}

func (r *reader) readIfWanted() {
	if !r.isWanted || r.isReading || r.isStopped || r.rest.IsPending() {
		return
	}

	r.isWanted = false
	r.isReading = true
	chosen := r.chosen

	loop.Go(func(context.Context) func() {
		started := time.Now()
		result := r.read(chosen)
		took := time.Since(started)

		return func() { r.finish(chosen, result, took) }
	})
}

func (r *reader) finish(chosen choice, result reading, took time.Duration) {
	r.isReading = false
	if r.isStopped || chosen != r.chosen {
		r.isWanted = true
		r.readIfWanted()
		return
	}

	r.chosen.selectsRun = false
	if result.err != nil {
		r.chosen = choice{}
	}

	r.rest.Start(max(took*restFactor, minReadInterval), r.readIfWanted)
	r.onRead(result)
}

// read runs in the background.
func (r *reader) read(chosen choice) (result reading) {
	var shown *trace.Trace
	if chosen.run != 0 {
		shown, result.err = trace.Find(r.runs, chosen.run.String())
		if result.err == nil {
			extendOpenCalls(shown, time.Now())
		}
	}

	if shown == nil && r.tap != "" {
		shown = r.readNewest()
	}

	if shown != nil {
		result.diagram = newDiagram(shown)
	}
	if chosen.selectsRun {
		result.runToSelect = chosen.run
	}

	return result
}

// extendOpenCalls makes the bars of open calls reach the present, rather than their last news.
func extendOpenCalls(t *trace.Trace, now time.Time) {
	for _, call := range t.Calls {
		if call.IsOpen {
			call.End = latest(call.End, now)
			t.End = latest(t.End, now)
		}
	}
}

// readNewest returns nil if the tap has no trace.
func (r *reader) readNewest() *trace.Trace {
	filter := trace.Filter{Tap: r.tap, Limit: 1}

	newest, _ := trace.List(r.runs, filter)
	if len(newest) > 0 {
		r.hasSearchedStore = false
		extendOpenCalls(newest[0], time.Now())

		return newest[0]
	}

	if !r.hasSearchedStore {
		r.hasSearchedStore = true
		r.stored, _ = trace.ListAll(r.runs, filter) // The picker says if the store cannot be read.
	}
	if len(r.stored) == 0 {
		return nil
	}

	return r.stored[0]
}
