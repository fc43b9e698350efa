package workbench_test

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/cardedit"
	"a2adesk/core/serve/host"
	"a2adesk/core/serve/local"
	"a2adesk/core/serve/mcp"
	"a2adesk/core/serve/mock"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/agents"
)

// localDesk can be restarted, and must leave no goroutine behind.
type localDesk struct {
	desk
	test   *testing.T
	folder string
}

func openLocalDesk(t *testing.T) *localDesk {
	t.Helper()
	before := goleak.IgnoreCurrent()
	d := &localDesk{test: t, folder: t.TempDir()}
	d.desk = openDesk(t, d.folder)

	t.Cleanup(func() {
		d.quit()
		goleak.VerifyNone(t, before)
	})
	return d
}

func (d *localDesk) quit() {
	if err := d.Close(); err != nil {
		d.t.Error(err)
	}
	d.Client.Close()
}

// restart calls meanwhile between the two runs of the program.
func (d *localDesk) restart(meanwhile func()) {
	d.quit()
	meanwhile()
	d.desk = openDesk(d.t, d.folder)
	d.ResumeLocals(d.test.Context())
}

func mockAt(port int) local.Spec {
	return local.Spec{Kind: local.Mock, Card: cardedit.Templates()[0].Doc, ListenConfig: host.ListenConfig{Port: port}}
}

func (d *localDesk) start(id string, spec local.Spec) string {
	d.t.Helper()
	agent, err := d.StartLocal(d.test.Context(), id, spec)
	if err != nil {
		d.t.Fatal(err)
	}
	return agent.ID
}

// assertServing checks whether an agent is served and reachable, and returns its state.
func (d *localDesk) assertServing(id string, serving bool) workbench.LocalState {
	d.t.Helper()
	d.Agents.Refresh(d.test.Context(), id, false)
	agent, _ := d.Agents.Get(id)
	now, _ := d.Local(id)
	if (agent.Reachability == agents.Reachable) != serving || (now.Agent != nil) != serving {
		d.t.Fatalf("want serving %t, got %+v and %v", serving, now, agent.Fault)
	}
	return now
}

func occupy(t *testing.T, port int) int {
	t.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
	if err != nil {
		t.Fatal(err)
	}

	t.Cleanup(func() { _ = listener.Close() })
	return listener.Addr().(*net.TCPAddr).Port
}

// badSpecs returns specs that cannot be served, by a text that their faults must have.
func badSpecs(t *testing.T) map[string]local.Spec {
	t.Helper()
	text := filepath.Join(t.TempDir(), "text.wasm")
	if err := os.WriteFile(text, []byte("hello, world"), 0o600); err != nil {
		t.Fatal(err)
	}

	gone := mockAt(0)
	gone.Replay = 99
	return map[string]local.Spec{
		"card":            {Kind: local.Mock, Card: jsondoc.MustParse(`[1]`)},
		"needs a card":    {Kind: local.Mock},
		"no-such-program": {Kind: local.MCP, MCP: mcp.Source{Command: []string{"no-such-program"}}},
		"text.wasm":       {Kind: local.WASM, Module: text},
		"Cannot listen":   mockAt(occupy(t, 0)),
		"no run 99":       gone,
	}
}

func TestBadInputLeavesNothingHalfAdded(t *testing.T) {
	d := openLocalDesk(t)
	for want, spec := range badSpecs(t) {
		if _, err := d.StartLocal(t.Context(), "", spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}

	if stored, _ := d.Store.Bucket("local-agents").Keys(""); len(stored) > 0 || len(d.Agents.List()) > 0 {
		t.Errorf("stored %q, listed %q", stored, d.summary())
	}
}

func TestAFailedChangeLeavesTheAgentServing(t *testing.T) {
	d := openLocalDesk(t)
	id := d.start("", mockAt(0))
	before := d.assertServing(id, true)
	specs := badSpecs(t)
	for name, spec := range specs {
		if _, err := d.StartLocal(t.Context(), id, spec); err == nil || d.assertServing(id, true).Agent != before.Agent {
			t.Errorf("%s: %v", name, err)
		}
	}

	elsewhere := before.Spec // It gives up its port for this, and must take it back.
	elsewhere.Address = "1:2:3"
	_, err := d.StartLocal(t.Context(), id, elsewhere)
	if now := d.assertServing(id, true); err == nil || now.Agent.URL != before.Agent.URL || now.Fault != nil || now.Spec.Address != "" {
		t.Errorf("got %+v, %v", now, err)
	}

	renamed := before.Spec
	renamed.Card = renamed.Card.With("name", jsondoc.NewString("Renamed"))
	d.start(id, renamed)
	if d.assertServing(id, true).Agent.URL != before.Agent.URL || d.Agents.NameOf(id, "") != "Renamed" {
		t.Errorf("after a good change: %q", d.summary())
	}
}

func TestARestartResumesWhatWasBeingServed(t *testing.T) {
	d := openLocalDesk(t)
	kept := d.start("", mockAt(0))
	moved := d.start("", mockAt(0))
	stopped := d.start("", mockAt(0))
	removed := d.start("", mockAt(0))
	port := d.assertServing(kept, true).Agent.Port
	lost := d.assertServing(moved, true).Agent.Port
	if d.SetMockBehaviour(kept, mock.Behaviour{Fails: true}) != nil || d.StopLocal(stopped) != nil || d.RemoveAgent(removed) != nil {
		t.Fatal("a change was refused")
	}

	d.restart(func() { occupy(t, lost) })
	if now := d.assertServing(kept, true); now.Agent.Port != port || !now.Spec.Behaviour.Fails || d.assertServing(moved, true).Agent.Port == lost {
		t.Errorf("got %+v", now)
	}
	if _, isLocal := d.Local(removed); isLocal || len(d.Agents.List()) != 3 {
		t.Errorf("listed %q", d.summary())
	}

	idle := d.assertServing(stopped, false)
	if _, err := d.StartLocal(t.Context(), "", mockAt(idle.Spec.Port)); err == nil || !strings.Contains(err.Error(), "which is stopped") {
		t.Errorf("a new agent on a stopped one's port: %v", err)
	}

	d.start(stopped, idle.Spec)
	d.restart(func() {})
	d.assertServing(stopped, true)
}

func TestTheFirstRequestReceivedIsForTheCard(t *testing.T) {
	d := openLocalDesk(t)
	now, _ := d.Local(d.start("", mockAt(0)))
	if count := d.Client.Traffic.Count(now.Topic); count != 1 {
		t.Errorf("it received %d requests", count)
	}
}
