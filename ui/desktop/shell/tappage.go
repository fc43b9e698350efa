package shell

import (
	"context"

	"a2adesk/core/run"
	"a2adesk/core/run/trace"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/feature/runs"
	"a2adesk/ui/desktop/feature/taps"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
)

// tapPage is a tap's page, with a slot for the run of the selected call.
type tapPage struct {
	*taps.Page
	shell *Shell
	// id is empty for the page that shows the traces whose tap has gone.
	id   string
	slot *runSlot

	// call is the selected one. The slot keeps the last run until this one's is open, so that nothing flickers.
	call  *trace.Call
	opens loop.Queue
}

func newTapPage(s *Shell, id string) *tapPage {
	p := &tapPage{shell: s, id: id, slot: newRunSlot(s, neverTakeFocus)}
	p.Page = taps.New(p, s.bench, id)

	return p
}

func (p *tapPage) close() {
	p.Close()
	p.slot.clear()
	p.call = nil
}

func (p *tapPage) refresh() {
	p.CatchUp()
	p.slot.refresh()
}

func (p *tapPage) visibleSlot() *runSlot {
	if p.slot.view == nil || !p.HasTrace() {
		return nil
	}

	return p.slot
}

// CallView implements taps.Host.
func (p *tapPage) CallView(call *trace.Call) kit.View {
	isOtherRun := p.call == nil || p.call.Run != call.Run
	p.call = call

	if isOtherRun {
		p.open(call.Run)
	} else {
		p.describeCall()
	}

	return p.slot
}

func (p *tapPage) open(id run.ID) {
	p.opens.Replace(func(context.Context) func() {
		r, err := p.shell.bench.Runs.Open(id)

		return func() {
			if p.call != nil && p.call.Run == id {
				p.showOpened(r, err)
			}
		}
	})
}

// showOpened stays at the part of the view that the user was looking at.
func (p *tapPage) showOpened(r *run.Run, err error) {
	earlier := p.slot.view
	if err != nil {
		p.slot.clear()
		p.slot.Set(paddedProblem(err))

		return
	}

	p.slot.setRun(r)
	clear(p.slot.waitingViews) // They are kept for half-typed answers, and a trace may have any number of questions.

	p.describeCall()
	if earlier != nil {
		p.slot.view.ShowTabOf(earlier)
	}

	p.shell.refreshTitle()
}

func (p *tapPage) describeCall() {
	call := p.call
	if view := p.slot.view; view != nil && p.slot.id == call.Run && !view.Run.IsReplay() {
		view.ShowCall(runs.Call{
			Route:    taps.Route(call),
			Outcome:  taps.OutcomeBadge(call),
			Figures:  taps.Figures(call),
			Notes:    taps.Notes(call),
			Entry:    call.Entry,
			Findings: call.Findings,
		})
	}
}

// OpenInComposer implements taps.Host.
func (p *tapPage) OpenInComposer(call *trace.Call) {
	p.shell.tabs.keepCurrent()
	p.shell.runActions.openTurnInComposer(call.Run, call.Turn)
}

// SaveAsTest implements taps.Host.
func (p *tapPage) SaveAsTest(call *trace.Call) { p.shell.runActions.saveAsTest(call.Run) }

// Agents implements taps.Host.
func (p *tapPage) Agents() []saved.Agent { return p.shell.tapActions.candidates() }

// Changed implements taps.Host.
func (p *tapPage) Changed() { p.shell.refresh() }

// ReportDone implements taps.Host.
func (p *tapPage) ReportDone(message string) { p.shell.status.reportDone(message) }
