package workbench

import (
	"context"
	"net/url"
	"strconv"

	"a2adesk/core/connect/client"
	"a2adesk/core/serve/demo"
	"a2adesk/core/serve/host"
	"a2adesk/core/workbench/agents"
)

// listedDemos are the demo agents that StartDemo adds. The others come with their teams.
var listedDemos = []string{"weather", "flights", "hotels", "cars", "bookshop", "billing", demo.FaultyPath}

// StartDemo serves the demo agents and makes sure that they and the built-in teams are in the lists.
// It returns the first agent.
func (w *Workbench) StartDemo(ctx context.Context) (first agents.Agent, err error) {
	for i, name := range listedDemos {
		agent, err := w.addDemo(ctx, name)
		if err != nil {
			return first, err
		}
		if i == 0 {
			first = agent
		}
	}

	return first, w.addBuiltInTeams()
}

// addDemo returns a demo agent, serving it and adding it to the list if need be.
func (w *Workbench) addDemo(ctx context.Context, name string) (agents.Agent, error) {
	server, err := w.serveDemo()
	if err != nil {
		return agents.Agent{}, err
	}
	if agent, listed := w.Agents.Find(func(a agents.Agent) bool { return a.Demo == name }); listed {
		return agent, nil
	}

	address, err := server.Locate(name)
	if err != nil {
		return agents.Agent{}, err
	}

	agent, err := w.Agents.Add(ctx, client.Ref{URL: address})
	if err != nil {
		return agent, err
	}

	return agent, w.Agents.Edit(agent.ID, func(r *agents.Record) { r.Demo = name })
}

// ResumeDemo serves the demo agents again if any is in the list.
func (w *Workbench) ResumeDemo() error {
	if _, listed := w.Agents.Find(isDemo); !listed {
		return nil
	}
	_, err := w.serveDemo()
	return err
}

func isDemo(agent agents.Agent) bool { return agent.Demo != "" }

// serveDemo keeps the last port if it is free, and otherwise moves the saved agents to a new one.
func (w *Workbench) serveDemo() (*host.Server, error) {
	w.demoMu.Lock()
	defer w.demoMu.Unlock()

	if w.demo != nil {
		return w.demo, nil
	}

	port := demo.Port
	if saved, listed := w.Agents.Find(isDemo); listed {
		if address, err := url.Parse(saved.Ref.URL); err == nil {
			port, _ = strconv.Atoi(address.Port())
		}
	}

	waiting := w.Store.Bucket("demo-tasks")
	server, err := host.Start(port, waiting, demo.Agents()...)
	if err != nil {
		server, err = host.Start(0, waiting, demo.Agents()...)
		if err != nil {
			return nil, err
		}
	}

	w.demo = server
	defer w.Client.Events.Publish(ServersChanged{})

	for _, served := range server.Agents {
		moved := client.Ref{URL: server.URL(served)}
		if saved, listed := w.Agents.Find(func(a agents.Agent) bool { return a.Demo == served.Path }); listed && saved.Ref != moved {
			if err := w.Agents.Edit(saved.ID, func(r *agents.Record) { r.Ref = moved }); err != nil {
				return nil, err
			}
			w.Agents.Refresh(context.Background(), saved.ID, true) // Its stored card names the old port.
		}
	}

	return server, nil
}

// locate follows an agent that this program serves to its present port.
func (w *Workbench) locate(agentID, recorded string) string {
	agent, _ := w.Agents.Get(agentID)
	if _, isLocal := w.Local(agentID); !isLocal && !isDemo(agent) || recorded == agent.Preference.Endpoint {
		return recorded
	}

	served, _ := url.Parse(agent.Ref.URL)
	address, err := url.Parse(recorded)
	if err != nil || address.Hostname() != served.Hostname() {
		return recorded
	}

	address.Host = served.Host
	return address.String()
}

// DemoRunning reports whether the demo agents are being served.
func (w *Workbench) DemoRunning() bool {
	if !w.demoMu.TryLock() {
		return false // They are still starting, and the window must not wait for that.
	}
	defer w.demoMu.Unlock()

	return w.demo != nil
}

func (w *Workbench) stopDemo() error {
	w.demoMu.Lock()
	defer w.demoMu.Unlock()

	if w.demo == nil {
		return nil
	}
	return w.demo.Close()
}
