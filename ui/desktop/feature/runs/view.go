// Package runs shows one run: its timeline, results, findings and traffic, and the bar for replying to it.
package runs

import (
	"context"
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/connect/catalog"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/reply"
	"a2adesk/ui/desktop/view/trafficview"
	"a2adesk/ui/desktop/view/work"
)

// Host is what a run's view needs from the window around it.
type Host interface {
	reply.Host
	// ConversationOpener returns what shows a run in its conversation, or nil if it is in none that can go on.
	ConversationOpener(r *run.Run) func()
	// TraceOpener returns what shows a run in its trace, or nil if no tap recorded it.
	TraceOpener(r *run.Run) func()
	// Remedies returns the buttons that may help with a run's failure.
	Remedies(r *run.Run, failure *fault.Fault) []kit.View
	// IsProduction reports whether the workspace marks an environment as production.
	IsProduction(environment string) bool
	// RunMenu lists what else can be done with a run.
	RunMenu(id run.ID) []kit.MenuItem
	// Replay replaces the view with a replay of the run.
	Replay(r *run.Run)
	// Traffic returns the source of the run's exchanges.
	Traffic(r *run.Run) trafficview.Source
	// OfferReferrals offers to add the referred agents that are not in the list. It may fill the box later.
	OfferReferrals(referrals []catalog.Referral, box *kit.Box)
}

// Frame is the place beside a conversation in which a view inspects one of its turns.
type Frame interface {
	// IsInspecting reports whether the view is on screen.
	IsInspecting() bool
	// SetInspecting brings the view on screen, or takes it off.
	SetInspecting(on bool)
}

// The tabs of the view.
const (
	timelineTab = iota
	resultTab
	findingsTab
	trafficTab
)

// staleVersion is the version of no snapshot. It makes the next CatchUp refresh everything.
const staleVersion = -1

// View shows one run. Discarding the view has no effect on the run.
type View struct {
	*kit.Box
	Run  *run.Run
	host Host
	// frame is nil unless the view is beside a conversation. Questions, faults and referrals are then left to that.
	frame Frame
	// snapshot is the run as it is shown.
	snapshot run.Snapshot

	// top holds the header or, beside a trace, the call's. Call is nil anywhere else.
	top       *kit.Box
	call      *callHeader
	header    *header
	tabs      *kit.Switch
	notices   *kit.Box
	referrals *kit.Box
	body      *kit.Box
	reply     *reply.Bar
	// onward leads to the run's conversation, once the run is over.
	onward *kit.Box

	timeline *timelinePane
	results  *resultsPane
	findings *findingsPane
	traffic  *trafficview.View

	referralJobs loop.Queue
	findingJobs  loop.Queue
}

// NewView makes the view of a run. It follows the run for as long as CatchUp is called.
func NewView(r *run.Run, host Host) *View { return NewInspector(r, host, nil) }

// NewInspector is NewView for the frame beside a conversation.
func NewInspector(r *run.Run, host Host, frame Frame) *View {
	v := &View{
		frame:     frame,
		Run:       r,
		host:      host,
		notices:   kit.Column(theme.Spacing).PadEach(theme.Spacing, theme.Margin, 2, theme.Margin),
		referrals: kit.Column(theme.Spacing).PadEach(theme.Spacing, theme.Margin, 2, theme.Margin),
		body:      kit.Column(0),
		reply:     reply.NewBar(r, host),
		onward:    kit.Hidden(kit.Row(0).Pad(theme.Margin, theme.Spacing).WithHairlines(kit.Top)),
		timeline:  newTimelinePane(r),
		results:   newResultsPane(r),
		traffic:   trafficview.New(host.Traffic(r), false),
	}

	v.header = newHeader(r, v.ShowMenu)
	v.header.environment.SetEnvironment(r.Setup.Environment, host.IsProduction(r.Setup.Environment))
	v.findings = newFindingsPane(func(entry int) {
		v.showTab(timelineTab)
		v.GoToEntry(entry)
	})

	if frame != nil {
		v.header.nameTurn(func() { frame.SetInspecting(false) })
		v.timeline.isQuiet = true
		v.timeline.detail.format = wireFormat
	} else if open := host.TraceOpener(r); open != nil {
		v.onward.Add(kit.NewButton(kit.Link, "Show the trace", open))
	} else if open := host.ConversationOpener(r); open != nil {
		v.onward.Add(kit.NewButton(kit.Link, "Open the conversation", open))
	}

	isConsole := r.Setup.Delivery == run.Console
	v.tabs = kit.NewSwitch(kit.Tab, []string{"Timeline", "Result", "Findings", "Traffic"}, v.showTab)
	v.tabs.Button(resultTab).SetShown(!isConsole)
	v.tabs.Button(findingsTab).SetShown(!isConsole)

	search := kit.NewIconButton(kit.IconSearch, "Search the timeline", v.OpenSearch)
	tabRow := kit.Row(0, v.tabs, kit.Spacer(), search).PadEach(0, 12, 0, theme.Margin).WithHairlines(kit.Bottom)

	v.top = kit.Column(0, v.header)
	v.Box = kit.Column(0,
		v.top,
		tabRow,
		v.notices,
		v.referrals,
		kit.Grow(v.body),
		v.reply,
		v.onward,
	)
	v.showTab(timelineTab)

	return v
}

// Close stops the view's clock.
func (v *View) Close() { v.header.clock.Stop() }

// State returns the run's state as of the last CatchUp.
func (v *View) State() timeline.State { return v.snapshot.State }

// CanCancel reports whether there is a task to cancel, or a wait to give up.
func (v *View) CanCancel() bool { return work.CancelLabel(v.Run, v.snapshot) != "" }

// ShowTurn names the turn that an inspector is at.
func (v *View) ShowTurn(number int) { v.header.title.SetText("Turn " + human.Number(number)) }

// GoToEntry selects the row of an entry.
func (v *View) GoToEntry(entry int) { v.timeline.goToRow(v.Run.RowOfEntry(entry)) }

// reveal brings an inspector on screen.
func (v *View) reveal() {
	if v.frame != nil {
		v.frame.SetInspecting(true)
		kit.Redraw()
	}
}

// Submit sends the reply, as reply.Bar.Submit does.
func (v *View) Submit(evenUnfocused bool) bool { return v.reply.Submit(evenUnfocused) }

// OpenSearch shows the timeline's filter, and focuses it.
func (v *View) OpenSearch() {
	v.reveal()
	v.showTab(timelineTab)
	v.timeline.filter.open()
}

// Find lists the rows that contain a phrase, and picks the row of an entry. An empty phrase lists every row.
func (v *View) Find(phrase string, entry int) {
	if phrase == "" && v.timeline.finder == nil {
		return
	}

	v.showTab(timelineTab)
	v.timeline.filter.setPhrase(phrase)
	v.timeline.rowToPick = v.Run.RowOfEntry(entry)
}

func (v *View) showTab(tab int) {
	panes := []kit.View{v.timeline, v.results, v.findings, v.traffic}
	v.tabs.Select(tab)
	v.body.Set(panes[tab])

	v.snapshot.Version = staleVersion
	v.CatchUp()
}

// CatchUp shows the run as it is now. It is very cheap if the run has not changed.
func (v *View) CatchUp() {
	if v.frame != nil && !v.frame.IsInspecting() {
		v.snapshot = v.Run.Snapshot() // The window's title and its commands still go by it.
		v.snapshot.Version = staleVersion

		return
	}

	// The traffic tab also lists the requests resent from it, which do not change the run's version.
	if v.tabs.Selected() == trafficTab {
		v.traffic.CatchUp()
	}

	snapshot := v.Run.Snapshot()
	if snapshot.Version == v.snapshot.Version {
		return
	}

	stateChanged := snapshot.State != v.snapshot.State
	faultChanged := work.FaultsDiffer(snapshot, v.snapshot)
	v.snapshot = snapshot

	v.header.refresh(snapshot)
	v.tabs.Button(trafficTab).SetLabel(human.LabelWithCount("Traffic", snapshot.Exchanges))
	v.tabs.Button(timelineTab).SetLabel(human.LabelWithCount("Timeline", snapshot.Rows))

	if v.frame == nil {
		v.showRequests(stateChanged || faultChanged)
	}

	switch v.tabs.Selected() {
	case timelineTab:
		v.timeline.load()
	case resultTab:
		v.results.refresh()
	}

	v.loadCounts()
}

// showRequests shows what the run wants of the user.
func (v *View) showRequests(hasNewOutcome bool) {
	if hasNewOutcome {
		v.notices.Set(work.Faults(v.Run, v.snapshot, v.host.Remedies)...)
		v.findReferrals()
	}

	v.reply.CatchUp()

	state := v.snapshot.State
	isOver := !state.Active() && !state.Task().IsWaiting()
	v.onward.SetShown(v.onward.Len() > 0 && (isOver || v.Run.Setup.Tap != ""))
}

// loadCounts counts the results, and loads the findings.
func (v *View) loadCounts() {
	var ofTrace []timeline.Finding
	if v.call != nil {
		for _, found := range v.call.shown.Findings {
			ofTrace = append(ofTrace, timeline.Finding{Finding: found, Entry: noEntry, Count: 1})
		}
	}

	v.findingJobs.Replace(func(context.Context) func() {
		findings := slices.Concat(ofTrace, v.Run.Findings())
		resultCount := len(v.Run.Answer().Results)

		return func() {
			v.tabs.Button(resultTab).SetLabel(human.LabelWithCount("Result", resultCount))
			v.tabs.Button(findingsTab).SetLabel(human.LabelWithCount("Findings", len(findings)))
			v.findings.show(findings)
		}
	})
}

// findReferrals looks for other agents that the results refer to. It does nothing until the turn is
// over, so that half of a streamed address is never offered.
func (v *View) findReferrals() {
	state := v.snapshot.State
	isMidTurn := state.Active() && !state.Task().IsWaiting()
	if isMidTurn || v.Run.IsReplay() {
		return
	}

	v.referralJobs.Replace(func(context.Context) func() {
		results := v.Run.Answer().Results
		referrals := catalog.Referrals(partsOf(results[:min(len(results), resultsPageSize)]))

		return func() { v.host.OfferReferrals(referrals, v.referrals) }
	})
}
