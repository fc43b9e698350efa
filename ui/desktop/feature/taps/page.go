// Package taps is the page of a tap: the traces of the calls that pass through it, and what can be done to them.
package taps

import (
	"context"
	"time"

	"a2adesk/core/run"
	"a2adesk/core/run/trace"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
)

// The bounds on the time between redraws of an open trace. An older trace's bars move more slowly.
const (
	minRedrawDelay = 100 * time.Millisecond
	maxRedrawDelay = time.Second
)

// Host is what a tap's page needs from the window around it.
type Host interface {
	// CallView returns the view of a call's run. It is called again whenever the call may have changed.
	CallView(call *trace.Call) kit.View
	OpenInComposer(call *trace.Call)
	SaveAsTest(call *trace.Call)
	// Agents returns the agents that could be tapped.
	Agents() []agents.Agent
	// Changed refreshes the window.
	Changed()
	// ReportDone says what has just been done.
	ReportDone(message string)
}

// Page shows one tap. With no tap, it shows only the trace of a run.
type Page struct {
	*kit.Box
	host  Host
	bench *workbench.Workbench
	// id is empty for the page of the traces whose tap has gone.
	id    string
	state workbench.TapState

	reader        *reader
	redrawTimer   loop.Timer
	changes       loop.Queue
	lastCollector string

	header  *header
	notices *notices
	body    *kit.Box
	// empty is what the body holds while there is no trace.
	empty     *emptyPane
	split     *traceAndCall
	picker    *kit.Button
	newest    *kit.Button
	trace     *tracePane
	addresses *addressList
	faults    *faultList
}

// New makes the page of the tap with an id, which may be empty. It shows nothing until CatchUp is called.
func New(host Host, bench *workbench.Workbench, id string) *Page {
	p := &Page{host: host, bench: bench, id: id}

	p.reader = &reader{runs: bench.Runs, tap: id, onRead: p.showReading}
	p.header = newHeader(p)
	p.notices = newNotices(p)
	p.empty = newEmptyPane(p)
	p.addresses = newAddressList(p)
	p.faults = newFaultList(p)

	p.picker = kit.NewButton(kit.Secondary, "", func() { showPicker(p) }).WithDropdownArrow()
	p.newest = kit.NewButton(kit.SmallLink, "Follow the newest", p.FollowNewest)
	p.picker.SetEnabled(id != "")
	p.trace = newTracePane(kit.Row(12, p.picker, p.newest), p.keepTrace)
	p.split = newTraceAndCall(p)

	p.body = kit.Column(0, kit.EmptyState("Reading the traces…", ""))
	p.Box = kit.Column(0, p.header, p.notices, kit.Grow(p.body))

	return p
}

// CatchUp shows the tap as it is now, and reads its trace again soon.
func (p *Page) CatchUp() {
	p.state, _ = p.bench.Taps.Get(p.id)

	p.header.refresh()
	p.notices.refresh()
	p.addresses.refresh()
	p.faults.refresh()
	p.empty.refresh()
	p.reader.readSoon()
}

// Close stops the page's timers. The tap goes on.
func (p *Page) Close() {
	p.reader.stop()
	p.redrawTimer.Stop()
}

// Focus gives the keyboard to the diagram, or to the first control if there is none.
func (p *Page) Focus() {
	if p.HasTrace() {
		kit.Focus(p.trace.body)
	} else {
		kit.Focus(p.body)
	}
}

// HasTrace reports whether a trace is shown, and with it one of its calls.
func (p *Page) HasTrace() bool { return p.trace.diagram != nil }

// ShowRun shows the trace of a run, with the run's first call selected.
func (p *Page) ShowRun(id run.ID) { p.reader.choose(choice{run: id, selectsRun: true}) }

// FollowNewest shows the newest trace from now on, until the user chooses one.
func (p *Page) FollowNewest() { p.reader.choose(choice{}) }

// keepTrace stays at the trace on screen, now that the user is looking into it.
func (p *Page) keepTrace() {
	if p.reader.chosen.run == 0 {
		p.reader.chosen = choice{run: p.trace.selectedCall().Run}
		p.newest.Show()
	}

	p.showCall()
}

func (p *Page) showReading(r reading) {
	p.notices.showReadFault(r.err)

	if r.diagram == nil {
		p.trace.diagram = nil
		p.header.refresh()
		p.body.Set(kit.Grow(p.empty))

		return
	}

	p.trace.show(r.diagram, p.reader.chosen.run != 0)
	p.body.Set(kit.Grow(p.split))
	p.picker.SetLabel(traceLabel(r.diagram.Trace))
	p.newest.SetShown(p.id != "" && p.reader.chosen.run != 0)
	p.header.refresh()

	if r.runToSelect != 0 {
		p.trace.selectRun(r.runToSelect)
	}

	p.showCall()
	p.keepBarsGrowing()
}

func (p *Page) showCall() {
	call := p.trace.selectedCall()
	p.split.setCall(call, p.host.CallView(call))
}

// keepBarsGrowing refreshes an open trace between its events. A page that is not on screen gets no refresh, which
// ends this.
func (p *Page) keepBarsGrowing() {
	if d := p.trace.diagram; d.IsOpen {
		p.redrawTimer.Start(min(max(time.Since(d.Start)/60, minRedrawDelay), maxRedrawDelay), p.host.Changed)
	}
}

// mayChange reports whether this window runs the tap, or could.
func (p *Page) mayChange() bool { return p.state.ID != "" && !p.state.IsElsewhere }

// change does something to the tap in the background, after any earlier change, and then calls done.
func (p *Page) change(work func(context.Context) error, done func(error)) {
	p.changes.Add(func(ctx context.Context) func() {
		err := work(ctx)

		return func() {
			done(err)
			p.host.Changed()
		}
	})
}

// changeOrSay is change for something that has no dialog of its own, so a failure is shown under the header.
func (p *Page) changeOrSay(work func(context.Context) error) { p.change(work, p.notices.showFailure) }
