package workbench

import (
	"context"
	"net/url"
	"strconv"
	"strings"
	"sync"

	"a2adesk/core/base/event"
	"a2adesk/core/base/kv"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/serve/demo"
	"a2adesk/core/serve/host"
	"a2adesk/core/workbench/agents"
)

// defaultDemos are the demo agents that StartDemo adds. The others are added when their teams are used.
var defaultDemos = []string{"weather", "flights", "hotels", "cars", "bookshop", "billing", demo.FaultyPath, "concierge"}

// demoClaim is held by the process that serves the demo agents, until it closes the store.
const demoClaim = "demo-agents"

// StartDemo serves the demo agents, and adds them and the built-in teams to the lists if they are not there.
// It returns the first agent.
func (w *Workbench) StartDemo(ctx context.Context) (agents.Agent, error) {
	var first agents.Agent
	for i, name := range defaultDemos {
		agent, err := w.ensureDemo(ctx, name)
		if err != nil {
			return first, err
		}
		if i == 0 {
			first = agent
		}
	}

	return first, w.Teams.ListBuiltIn()
}

// DemoAgents serves the built-in agents, and keeps their addresses in the list of saved agents up to date.
type DemoAgents struct {
	registry *agents.Registry
	events   *event.Bus
	claims   run.Claims
	// tasks stores their unfinished tasks across restarts.
	tasks kv.Bucket
	// contexts stores what the trip's specialists have settled in each conversation.
	contexts kv.Bucket
	controls demoControls

	// mu is held while the server starts.
	mu sync.Mutex
	// server is nil until a demo agent is needed.
	server *host.Server
	// isElsewhere is set if they are needed, and another process serves them.
	isElsewhere bool
}

// ResumeDemo serves the demo agents again if any is in the list.
func (d *DemoAgents) ResumeDemo() error {
	if _, listed := d.registry.Find(isDemo); !listed {
		return nil
	}

	_, err := d.ensureServer()
	return err
}

// IsDemoRunning reports whether the demo agents are being served.
func (d *DemoAgents) IsDemoRunning() bool {
	if !d.mu.TryLock() {
		return false // They are still starting, and the UI thread must not wait for that.
	}
	defer d.mu.Unlock()

	return d.server != nil
}

func isDemo(agent agents.Agent) bool { return agent.Demo != "" }

// findDemo returns the saved agent for the demo agent with a name.
func (d *DemoAgents) findDemo(name string) (agents.Agent, bool) {
	return d.registry.Find(func(a agents.Agent) bool { return a.Demo == name })
}

// ensureDemo returns a demo agent. If necessary, it starts the server and adds the agent to the list.
func (d *DemoAgents) ensureDemo(ctx context.Context, name string) (agents.Agent, error) {
	server, err := d.ensureServer()
	if err != nil {
		return agents.Agent{}, err
	}

	if agent, listed := d.findDemo(name); listed {
		return agent, nil
	}

	address, err := d.addressOf(server, name)
	if err != nil {
		return agents.Agent{}, err
	}

	agent, err := d.registry.Add(ctx, client.Ref{URL: address})
	if err != nil {
		return agent, err
	}

	agent.Demo = name
	err = d.registry.Edit(agent.ID, func(r *agents.Record) { r.Demo = name })
	return agent, err
}

// addressOf returns a demo agent's address. The server is nil if it is another process's.
func (d *DemoAgents) addressOf(server *host.Server, name string) (string, error) {
	if server != nil {
		return server.URLForPath(name)
	}

	sibling, _ := d.registry.Find(isDemo)
	return strings.TrimSuffix(sibling.Ref.URL, sibling.Demo) + name, nil
}

// resumeDemoIfLeft serves the demo agents if the process that did has ended.
func (d *DemoAgents) resumeDemoIfLeft() error {
	d.mu.Lock()
	wasLeft := d.isElsewhere && !d.claims.IsClaimed(demoClaim)
	d.isElsewhere = d.isElsewhere && !wasLeft
	d.mu.Unlock()

	if !wasLeft {
		return nil
	}

	return d.ResumeDemo()
}

// ensureServer starts the server unless it is running. If its last port is taken, it moves to a free one.
// It returns nil if another process serves the saved demo agents.
func (d *DemoAgents) ensureServer() (*host.Server, error) {
	d.mu.Lock()
	defer d.mu.Unlock()

	if d.server != nil {
		return d.server, nil
	}

	_, isClaimed := d.claims.Claim(demoClaim)
	_, isListed := d.registry.Find(isDemo)

	d.isElsewhere = !isClaimed && isListed
	if d.isElsewhere {
		return nil, nil
	}

	served := d.controls.newAgents(d.contexts)
	server, err := host.Start(d.lastPort(), d.tasks, served...)
	if err != nil {
		server, err = host.Start(0, d.tasks, served...)
	}
	if err != nil {
		return nil, err
	}

	d.server = server
	defer d.events.Publish(ServersChanged{})

	if err := d.updateAddresses(server); err != nil {
		return nil, err
	}

	return server, nil
}

// lastPort returns the port of the saved demo agents, or the default if there are none.
func (d *DemoAgents) lastPort() int {
	saved, listed := d.registry.Find(isDemo)
	if !listed {
		return demo.DefaultPort
	}

	address, err := url.Parse(saved.Ref.URL)
	if err != nil {
		return demo.DefaultPort
	}

	port, _ := strconv.Atoi(address.Port())
	return port
}

// updateAddresses points the saved demo agents at the server.
func (d *DemoAgents) updateAddresses(server *host.Server) error {
	for _, served := range server.Agents {
		ref := client.Ref{URL: server.URL(served)}

		saved, listed := d.findDemo(served.Path)
		if !listed || saved.Ref == ref {
			continue
		}

		if err := d.registry.Edit(saved.ID, func(r *agents.Record) { r.Ref = ref }); err != nil {
			return err
		}
		d.registry.Refresh(context.Background(), saved.ID, true) // Its stored card has the old port.
	}

	return nil
}

func (d *DemoAgents) stopDemo() error {
	d.mu.Lock()
	defer d.mu.Unlock()

	if d.server == nil {
		return nil
	}
	return d.server.Close()
}
