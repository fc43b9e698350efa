// Package servers is where the user sets up a local agent, and watches what it receives.
package servers

import (
	"context"
	"path/filepath"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/serve/local"
	"a2adesk/core/workbench"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/trafficview"
)

// Tab shows the server side of a local agent: its state, and the requests that it receives.
type Tab struct {
	*kit.Box
	bench   *workbench.Workbench
	agentID string
	signIn  SignInFunc
	server  workbench.LocalState

	state       *kit.Pill
	description *kit.Label
	address     *kit.Label
	signInLink  *kit.Button
	startStop   *kit.Button
	// notice says what the agent leaves out.
	notice     *kit.Text
	behaviours *kit.Box
	// chips holds a chip for each of behaviourOptions.
	chips    []*kit.Button
	outcome  *kit.Box
	received *trafficview.View

	task   kit.BackgroundWork
	writes loop.Queue
}

// NewTab makes the tab, which is empty until its first update.
func NewTab(bench *workbench.Workbench, agentID string, signIn SignInFunc) *Tab {
	t := &Tab{
		bench:       bench,
		agentID:     agentID,
		signIn:      signIn,
		notice:      kit.NewText("", theme.Body),
		state:       kit.NewPill(kit.Badge{}),
		description: kit.NewLabel("", theme.Body),
		address:     kit.NewLabel("", theme.ID),
		outcome:     kit.Column(0),
	}
	t.startStop = kit.NewButton(kit.Secondary, "", t.startOrStop)
	t.signInLink = kit.NewButton(kit.Secondary, "Server sign-in…", t.showSignIn)
	t.createBehaviourChips()
	t.received = t.newTrafficView()

	statusRow := kit.Row(theme.Spacing,
		t.state,
		t.description,
		t.address,
		kit.NewButton(kit.SmallLink, "Copy the address", t.copyAddress),
		kit.Spacer(),
		t.signInLink,
		kit.NewButton(kit.Secondary, "Settings…", t.showSettings),
		t.startStop,
	)
	header := kit.Column(10, statusRow, t.notice, t.behaviours, t.outcome).
		Pad(theme.Margin, 12).
		WithHairlines(kit.Bottom)

	t.Box = kit.Column(0, header, t.received)
	return t
}

func (t *Tab) createBehaviourChips() {
	label := kit.Row(0, kit.NewLabel("Tell it to", theme.MutedBody)).WithMinHeight(26)
	t.behaviours = kit.Flow(theme.Spacing, label)

	for _, option := range behaviourOptions {
		chip := kit.NewButton(kit.Chip, option.label, func() { t.toggleBehaviour(option) })
		t.chips = append(t.chips, chip)
		t.behaviours.Add(chip)
	}
}

func (t *Tab) newTrafficView() *trafficview.View {
	log := &t.bench.Client.Traffic
	source := trafficview.Source{
		Client:       t.bench.Client,
		Capture:      traffic.Capture{Agent: t.agentID},
		ExportName:   "received",
		EmptyMessage: "Each request that it receives appears here, from any caller.",
		Records:      func() []traffic.Record { return log.Records(t.server.Topic) },
		Clear:        func() { log.Clear(t.server.Topic) },
	}
	return trafficview.New(source, true)
}

func (t *Tab) copyAddress() {
	if t.server.Agent != nil {
		kit.Copy(t.server.Agent.URL)
	}
}

func (t *Tab) showSettings() {
	ShowSetup(t.bench, t.agentID, t.server.Spec, t.signIn, func(string) { t.outcome.Set() })
}

// showSignIn edits the credentials for the MCP server. A running bridge uses them from its next request.
func (t *Tab) showSignIn() {
	t.signIn(t.server.Spec.MCP.AccountID(), nil, func() {})
}

func (t *Tab) toggleBehaviour(option behaviourOption) {
	t.writes.Add(func(context.Context) func() {
		server, _ := t.bench.Local(t.agentID)
		behaviour := server.Spec.Behaviour
		option.toggle(&behaviour)

		err := t.bench.SetMockBehaviour(t.agentID, behaviour)
		return func() { t.outcome.Set(kit.ErrorNotice(err)) }
	})
}

// CatchUp shows the agent's current state.
func (t *Tab) CatchUp() {
	previousFault := t.server.Fault
	t.server, _ = t.bench.Local(t.agentID)
	spec := t.server.Spec

	t.state.SetBadge(stateBadge(t.server))
	t.description.SetText(describe(spec))
	t.signInLink.SetShown(spec.MCP.URL != "")

	notice := ""
	if t.server.Agent != nil {
		notice = t.server.Agent.Notice()
		t.startStop.SetLabel("Stop")
		t.address.SetText(t.server.Agent.URL)
	} else {
		t.startStop.SetLabel("Start")
		t.address.SetText("")
	}

	t.startStop.SetShown(!t.server.IsElsewhere)
	t.notice.SetText(notice, theme.Body.WithColor(theme.Warning))
	t.notice.SetShown(notice != "")

	t.behaviours.SetShown(spec.Kind == local.Mock && spec.Replay == 0)
	for i, option := range behaviourOptions {
		t.chips[i].SetOn(option.isOn(spec.Behaviour))
	}

	if failure := t.server.Fault; failure != nil && failure != previousFault {
		t.outcome.Set(startFailure(failure, spec, t.signIn, t.start))
	}

	t.received.CatchUp()
}

func stateBadge(server workbench.LocalState) kit.Badge {
	switch {
	case server.IsElsewhere:
		return kit.Badge{Icon: kit.IconCheck, Label: "Served by another window", Color: theme.Success}
	case server.Agent == nil:
		return kit.Badge{Icon: kit.IconStopped, Label: "Stopped", Color: theme.Muted}
	case server.Spec.IsExposed():
		return kit.Badge{Icon: kit.IconAlert, Label: "Open to the network", Color: theme.Warning}
	default:
		return kit.Badge{Icon: kit.IconCheck, Label: "Serving", Color: theme.Success}
	}
}

func describe(spec local.Spec) string {
	switch {
	case spec.Kind == local.MCP:
		return "A bridge to " + local.FormatSource(spec.Masked().MCP)
	case spec.Kind == local.WASM:
		return "The module " + filepath.Base(spec.Module)
	case spec.Replay != 0:
		return "A mock that replays run " + spec.Replay.String()
	default:
		return "A mock of the card"
	}
}

func (t *Tab) startOrStop() {
	if t.server.Agent != nil {
		t.task.Run(t.outcome, "Stopping…", func(context.Context) (func(), error) {
			return func() {}, t.bench.StopLocal(t.agentID)
		})
		return
	}

	t.start()
}

func (t *Tab) start() {
	spec := t.server.Spec
	t.task.Run(t.outcome, "Starting…", func(ctx context.Context) (func(), error) {
		_, err := t.bench.StartLocal(ctx, t.agentID, spec)
		if failure := fault.From(err); failure.NeedsSignIn() {
			return func() { t.outcome.Set(startFailure(failure, spec, t.signIn, t.start)) }, nil
		}
		return func() {}, err
	})
}
