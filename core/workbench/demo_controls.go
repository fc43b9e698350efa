package workbench

import (
	"context"
	"sync"

	"a2adesk/core/base/kv"
	"a2adesk/core/serve/demo"
	"a2adesk/core/serve/host"
)

// How many times longer than usual a demo agent takes.
const (
	presentingSlowdown = 3
	slowedSlowdown     = 12
)

// DemoCondition is how a demo agent behaves. It lasts only as long as this process.
type DemoCondition string

// The conditions of a demo agent.
const (
	DemoNormal DemoCondition = ""
	DemoSlowed DemoCondition = "slowed"
	// DemoStopped is for one that hangs up on every request.
	DemoStopped DemoCondition = "stopped"
)

// demoControls has the controls of the demo agents that this process serves. Its lock is only held briefly.
type demoControls struct {
	mu           sync.Mutex
	byName       map[string]*host.Control
	conditions   map[string]DemoCondition
	isPresenting bool
}

// newAgents returns the demo agents, each under a new control.
func (c *demoControls) newAgents(contexts kv.Bucket) []host.Agent {
	agents := demo.Agents()
	demo.StoreContexts(agents, contexts)

	c.mu.Lock()
	defer c.mu.Unlock()

	c.byName = map[string]*host.Control{}
	c.conditions = map[string]DemoCondition{}
	for i, agent := range agents {
		control := host.NewControl()
		c.byName[agent.Path] = control
		agents[i] = control.Apply(agent)
	}
	c.applyLocked()

	return agents
}

func (c *demoControls) applyLocked() {
	for name, control := range c.byName {
		condition := c.conditions[name]
		control.SetStopped(condition == DemoStopped)

		switch {
		case condition == DemoSlowed:
			control.SetSlowdown(slowedSlowdown)
		case c.isPresenting:
			control.SetSlowdown(presentingSlowdown)
		default:
			control.SetSlowdown(1)
		}
	}
}

// DemoCondition returns how the demo agent with a name behaves, and whether this process serves it, and so can
// change that. It never blocks.
func (d *DemoAgents) DemoCondition(name string) (condition DemoCondition, isServedHere bool) {
	c := &d.controls
	c.mu.Lock()
	defer c.mu.Unlock()

	return c.conditions[name], c.byName[name] != nil
}

// SetDemoCondition stops or slows a demo agent that this process serves, or brings it back to normal. It never blocks.
func (d *DemoAgents) SetDemoCondition(name string, condition DemoCondition) {
	defer d.events.Publish(ServersChanged{})

	c := &d.controls
	c.mu.Lock()
	defer c.mu.Unlock()

	if c.byName[name] != nil {
		c.conditions[name] = condition
		c.applyLocked()
	}
}

// CheckDemo asks a demo agent for its card, so that the list says whether it can be reached.
func (d *DemoAgents) CheckDemo(ctx context.Context, name string) {
	if agent, listed := d.findDemo(name); listed {
		d.registry.Refresh(ctx, agent.ID, false)
	}
}

// SetPresenting slows all the demo agents to a pace that can be talked over, or ends that. It never blocks.
func (d *DemoAgents) SetPresenting(isPresenting bool) {
	c := &d.controls
	c.mu.Lock()
	defer c.mu.Unlock()

	c.isPresenting = isPresenting
	c.applyLocked()
}
