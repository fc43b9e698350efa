// Package runs shows runs: one run's timeline, results and findings, and lists of runs.
package runs

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/connect/catalog"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/trafficview"
)

// Host is what a run's view needs from the window around it.
type Host interface {
	// Continue starts another run in the same conversation.
	Continue(r *run.Run, req request.Request)
	// Reply answers the question that the run's task has asked.
	Reply(r *run.Run, req request.Request)
	// Remedies are the ways forward from a run that failed.
	Remedies(r *run.Run, why *fault.Fault) []kit.View
	// SignIn opens the sign-in panel, and then has the run carry on.
	SignIn(r *run.Run)
	// RunMenu lists what else can be done with a run.
	RunMenu(id run.ID) []kit.MenuItem
	// Replay plays the run again in the view's place.
	Replay(r *run.Run)
	// Traffic says where the run's exchanges come from.
	Traffic(r *run.Run) trafficview.Source
	// AgentName is what the run's agent is called now.
	AgentName(r *run.Run) string
	// Referred offers to add those of the agents that are not in the list, in a box that it may fill later.
	Referred(referrals []catalog.Referral, place *kit.Box)
	// MayTakeFocus is false while the user is typing elsewhere.
	MayTakeFocus() bool
}

// The tabs.
const (
	timelineTab = iota
	resultTab
	findingsTab
	trafficTab
)

// View shows one run. Dropping it does nothing to the run.
type View struct {
	*kit.Box
	Run  *run.Run
	host Host
	now  run.Snapshot

	state    *kit.Pill
	stats    *kit.Label
	cancel   *kit.Button
	more     *kit.IconButton
	tabs     *kit.Switch
	notices  *kit.Box
	referred *kit.Box
	body     *kit.Box
	timeline *timelinePane
	results  *resultsPane
	findings *findingsPane
	traffic  *trafficview.View
	reply    *ReplyBar

	clock     loop.Timer
	referrals loop.Queue
	jobs      loop.Queue
}

// NewView shows a run. It follows the run for as long as CatchUp is called.
func NewView(r *run.Run, host Host) *View {
	v := &View{Run: r, host: host, state: kit.NewPill(kit.Badge{}), stats: kit.NewLabel("", theme.Quiet)}
	v.now.Version = -1
	v.cancel = kit.NewButton(kit.Link, "", r.Cancel)
	v.more = kit.NewIconButton(kit.IconMore, "More for this run", v.ShowMenu)
	v.timeline = newTimelinePane(r)
	v.results = newResultsPane(r)
	v.reply = NewReplyBar(r, host)

	v.findings = newFindingsPane(func(entry int) {
		v.showTab(timelineTab)
		v.timeline.selectRow(r.RowOf(entry))
	})

	v.tabs = kit.NewSwitch(kit.Tab, []string{"Timeline", "Result", "Findings", "Traffic"}, v.showTab)
	v.traffic = trafficview.New(host.Traffic(r), false)
	for _, tab := range []int{resultTab, findingsTab} {
		v.tabs.Button(tab).SetShown(r.Setup.Delivery != run.Console)
	}

	v.notices = kit.Column(theme.Gap).PadEach(theme.Gap, theme.Margin, 2, theme.Margin)
	v.body = kit.Column(0)
	v.referred = kit.Column(theme.Gap).PadEach(theme.Gap, theme.Margin, 2, theme.Margin)

	v.Box = kit.Column(0,
		kit.Row(theme.Gap, v.state, kit.Grow(v.stats), v.cancel, v.more).PadEach(12, 12, 2, theme.Margin),
		kit.Row(0, v.tabs, kit.Spacer(), kit.NewIconButton(kit.IconSearch, "Search the timeline", v.OpenSearch)).PadEach(0, 12, 0, theme.Margin).Ruled(kit.Bottom),
		v.notices, v.referred, kit.Grow(v.body), v.reply,
	)

	v.showTab(timelineTab)
	return v
}

func (v *View) showTab(tab int) {
	v.tabs.Select(tab)
	v.body.Set([]kit.View{v.timeline, v.results, v.findings, v.traffic}[tab])
	v.now.Version = -1
	v.CatchUp()
}

// OpenSearch puts the keyboard in the timeline's filter.
func (v *View) OpenSearch() {
	v.showTab(timelineTab)
	v.timeline.filter.open()
}

// Find shows the rows that have a phrase, with an entry's picked. With no phrase it shows them all.
func (v *View) Find(phrase string, entry int) {
	if phrase != "" || v.timeline.finder != nil {
		v.showTab(timelineTab)
		v.timeline.filter.set(phrase)
		v.timeline.sought = v.Run.RowOf(entry)
	}
}

// ShowMenu lists what can be done with the run.
func (v *View) ShowMenu() { kit.ShowMenu(v.more, v.menu()...) }

func (v *View) menu() []kit.MenuItem {
	var items []kit.MenuItem
	for _, id := range [][2]string{{"task", v.now.TaskID}, {"context", v.now.ContextID}} {
		if id[1] != "" {
			items = append(items, kit.MenuItem{Label: "Copy the " + id[0] + " id", Note: human.Line(human.ShortID(id[1]), 20), Action: func() { kit.Copy(id[1]) }})
		}
	}

	if v.Run.IsReplay() {
		return items
	}
	if !v.now.Live {
		items = append(items, kit.MenuItem{Label: "Replay", Action: func() { v.host.Replay(v.Run) }})
	}

	if v.now.Live {
		items = append(items, kit.MenuItem{Label: "Stop following", Action: v.Run.Abandon})
	} else if v.now.TaskID != "" && !v.now.State.Task().Terminal() && !v.Run.Setup.IsImported() {
		items = append(items, kit.MenuItem{Label: "Check on the task", Action: v.Run.Resume})
	}

	return append(items, v.host.RunMenu(v.Run.ID)...)
}

// State is how the run stood when the view was last refreshed.
func (v *View) State() timeline.State { return v.now.State }

// KeepTalking gives the keyboard back to the box for a follow-up once this run is over.
func (v *View) KeepTalking() { v.reply.talking = true }

// CanCancel reports whether there is a task to cancel, or a wait to give up.
func (v *View) CanCancel() bool { return v.cancel.Visible() }

// Submit sends the reply if the keyboard is there, and reports whether it was.
func (v *View) Submit(evenUnfocused bool) bool { return v.reply.Submit(evenUnfocused) }

// CatchUp shows the run as it is now. It costs next to nothing if the run has not changed.
func (v *View) CatchUp() {
	if v.tabs.Selected() == trafficTab { // It also has what was resent from it, which is not the run's.
		v.traffic.CatchUp()
	}

	now := v.Run.Snapshot()
	if now.Version == v.now.Version {
		return
	}

	faultChanged := now.Fault != v.now.Fault || now.SaveFault != v.now.SaveFault || now.State != v.now.State
	v.now = now
	v.state.SetBadge(kit.StateBadge(now.State))
	v.showStats()
	v.cancel.SetShown(!v.Run.IsReplay() && !now.State.Task().Terminal() && (now.Live || v.Run.Cancelable()))

	switch {
	case v.Run.Setup.Delivery == run.Console:
		v.cancel.SetLabel("Hang up")
	case v.Run.Cancelable():
		v.cancel.SetLabel("Cancel task")
	default:
		v.cancel.SetLabel("Stop waiting")
	}

	v.tabs.Button(trafficTab).SetLabel(human.Tally("Traffic", now.Exchanges))
	v.tabs.Button(timelineTab).SetLabel(human.Tally("Timeline", now.Rows))
	v.tabs.Button(resultTab).SetLabel(human.Tally("Result", now.Results))
	if faultChanged {
		v.showNotices()
		v.findReferrals()
	}

	v.reply.refresh(now)
	switch v.tabs.Selected() {
	case timelineTab:
		v.timeline.read()
	case resultTab:
		v.results.refresh(now)
	}

	v.jobs.Replace(func(context.Context) func() {
		findings := v.Run.Findings()
		return func() {
			v.tabs.Button(findingsTab).SetLabel(human.Tally("Findings", len(findings)))
			v.findings.show(findings)
		}
	})
}

// findReferrals waits until the agent has had its say, so that half an address is never offered.
func (v *View) findReferrals() {
	if state := v.now.State; state.Active() && !state.Task().Waiting() || v.Run.IsReplay() {
		return
	}

	v.referrals.Replace(func(context.Context) func() {
		var parts []protocol.Part
		for _, result := range v.Run.Results(resultsPage) {
			parts = append(parts, result.Parts...)
		}
		referrals := catalog.Referrals(parts)
		return func() { v.host.Referred(referrals, v.referred) }
	})
}

func (v *View) showStats() {
	now := v.now
	elapsed := now.Elapsed
	v.clock.Stop()
	if now.Live && !v.Run.IsReplay() {
		elapsed = max(elapsed, time.Since(v.Run.Started))
		v.clock.Start(time.Second, v.showStats) // A silent agent must not stop the clock.
	}

	pieces := []string{human.Duration(elapsed)}
	if now.Events > 0 {
		pieces = append(pieces, "first event "+human.Duration(now.FirstEvent), human.Count(now.Events, "event"), human.Bytes(now.Bytes))
	}
	if v.Run.Setup.IsImported() {
		pieces = slices.Insert(pieces, 0, "Imported")
	}

	v.stats.SetText(strings.Join(append(pieces, string(v.Run.Setup.Delivery), v.Run.Target().Binding.Title()), " · "))
}

// Close stops the view's clock.
func (v *View) Close() { v.clock.Stop() }

func (v *View) showNotices() {
	now := v.now
	var notices []kit.View
	why := now.Fault
	if now.State == timeline.Interrupted {
		why = cmp.Or(why, fault.New(fault.Interrupted, "A2A Desk stopped following this task before it finished"))
	}

	if why != nil && (v.Run.IsReplay() || v.Run.Setup.IsImported()) {
		notices = append(notices, kit.Problem(why))
	} else if why != nil {
		actions := v.host.Remedies(v.Run, why)
		tone := theme.Bad
		if now.State == timeline.Interrupted {
			tone = theme.Warn
		}
		if now.State == timeline.Interrupted && now.TaskID != "" && why.Code != protocol.TaskNotFound {
			actions = append([]kit.View{kit.NewButton(kit.Link, "Check on the task", v.Run.Resume)}, actions...)
		}

		notices = append(notices, kit.Notice(why, tone, actions...))
	}

	if now.SaveFault != nil {
		notices = append(notices, kit.Problem(now.SaveFault))
	}

	v.notices.Set(notices...)
}
