// Package servers is where the user sets up a local agent, and watches what it receives.
package servers

import (
	"context"
	"path/filepath"
	"time"

	"a2adesk/core/base/yamldoc"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/serve/local"
	"a2adesk/core/serve/mock"
	"a2adesk/core/workbench"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/trafficview"
)

// Tab is a local agent's own side.
type Tab struct {
	*kit.Box
	bench   *workbench.Workbench
	agentID string
	now     workbench.Local

	state           *kit.Pill
	what, address   *kit.Label
	toggle          *kit.Button
	habits, outcome *kit.Box
	chips           []*kit.Button
	received        *trafficview.View
	task            kit.Task
	writes          loop.Queue
}

// NewTab makes the tab, which is empty until CatchUp is called.
func NewTab(bench *workbench.Workbench, agentID string) *Tab {
	t := &Tab{bench: bench, agentID: agentID, state: kit.NewPill(kit.Badge{}), what: kit.NewLabel("", theme.Body), address: kit.NewLabel("", theme.ID)}
	t.toggle = kit.NewButton(kit.Secondary, "", t.startOrStop)
	t.habits = kit.Flow(theme.Gap)
	t.outcome = kit.Column(0)
	t.habits.Add(kit.Row(0, kit.NewLabel("Tell it to", theme.Quiet)).AtLeast(26))

	for i, habit := range habits {
		t.chips = append(t.chips, kit.NewButton(kit.Chip, habit.label, func() { t.flip(i) }))
		t.habits.Add(t.chips[i])
	}

	log := &bench.Client.Traffic
	t.received = trafficview.New(trafficview.Source{
		Client: bench.Client, Tap: traffic.Tap{Agent: agentID}, Name: "received", Blank: "Each request that it receives appears here, from any caller.",
		Records: func() []traffic.Record { return log.Of(t.now.Topic) }, Clear: func() { log.Clear(t.now.Topic) },
	}, true)

	edit := kit.NewButton(kit.Secondary, "Settings…", func() { ShowSetup(bench, agentID, t.now.Spec, func(string) { t.outcome.Set() }) })
	copyAddress := kit.NewButton(kit.SmallLink, "Copy the address", func() {
		if t.now.Agent != nil {
			kit.Copy(t.now.Agent.URL)
		}
	})

	t.Box = kit.Column(0,
		kit.Column(10, kit.Row(theme.Gap, t.state, t.what, t.address, copyAddress, kit.Spacer(), edit, t.toggle), t.habits, t.outcome).Pad(theme.Margin, 12).Ruled(kit.Bottom),
		t.received)
	return t
}

// slowly is how long a mock works when it is told to be slow, unless its settings say.
const slowly = yamldoc.Span(5 * time.Second)

var habits = []struct {
	label string
	is    func(mock.Behaviour) bool
	flip  func(*mock.Behaviour)
}{
	{"Be slow", func(b mock.Behaviour) bool { return b.Delay > 0 }, func(b *mock.Behaviour) { b.Delay = map[bool]yamldoc.Span{true: slowly}[b.Delay == 0] }},
	{"Ask a question", func(b mock.Behaviour) bool { return b.Asks }, func(b *mock.Behaviour) { b.Asks = !b.Asks }},
	{"Cut the stream", func(b mock.Behaviour) bool { return b.Cuts }, func(b *mock.Behaviour) { b.Cuts = !b.Cuts }},
	{"Fail", func(b mock.Behaviour) bool { return b.Fails }, func(b *mock.Behaviour) { b.Fails = !b.Fails }},
}

func (t *Tab) flip(habit int) {
	t.writes.Add(func(context.Context) func() {
		now, _ := t.bench.Local(t.agentID)
		habits[habit].flip(&now.Spec.Behaviour)
		err := t.bench.Behave(t.agentID, now.Spec.Behaviour)
		return func() { t.outcome.Set(kit.Problem(err)) }
	})
}

// CatchUp shows how the agent stands now.
func (t *Tab) CatchUp() {
	before := t.now
	t.now, _ = t.bench.Local(t.agentID)
	spec := t.now.Spec
	badge := kit.Badge{Icon: kit.IconStopped, Word: "Stopped", Color: theme.Muted}
	action := "Start"
	address := ""
	if t.now.Agent != nil {
		badge = kit.Badge{Icon: kit.IconCheck, Word: "Serving", Color: theme.OK}
		action = "Stop"
		address = t.now.Agent.URL
	}

	if t.now.Agent != nil && spec.IsOpen() {
		badge = kit.Badge{Icon: kit.IconAlert, Word: "Open to the network", Color: theme.Warn}
	}

	t.state.SetBadge(badge)
	t.toggle.SetLabel(action)
	t.address.SetText(address)
	t.what.SetText(describe(spec))
	t.habits.SetShown(spec.Kind == local.Mock && spec.Replay == 0)

	for i, habit := range habits {
		t.chips[i].SetOn(habit.is(spec.Behaviour))
	}

	if why := t.now.Fault; why != before.Fault && why != nil {
		t.outcome.Set(kit.Problem(why))
	}

	t.received.CatchUp()
}

func describe(spec local.Spec) string {
	switch {
	case spec.Kind == local.MCP:
		return "A bridge to " + local.SourceText(spec.Storable().MCP)
	case spec.Kind == local.WASM:
		return "The module " + filepath.Base(spec.Module)
	case spec.Replay != 0:
		return "A mock that replays run " + spec.Replay.String()
	}
	return "A mock of the card"
}

func (t *Tab) startOrStop() {
	now := t.now
	if now.Agent != nil {
		t.task.Run(t.outcome, "Stopping…", func(context.Context) (func(), error) { return func() {}, t.bench.StopLocal(t.agentID) })
		return
	}

	t.task.Run(t.outcome, "Starting…", func(ctx context.Context) (func(), error) {
		_, err := t.bench.StartLocal(ctx, t.agentID, now.Spec)
		return func() {}, err
	})
}
