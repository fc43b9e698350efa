package cli

import (
	"cmp"
	"context"
	"runtime/debug"

	"a2adesk/core/base/fault"
	"a2adesk/core/run"
	"a2adesk/core/workbench"
)

// starter begins a run of some kind.
type starter func(*run.Manager, run.Setup) *run.Run

// carryOut begins a run, kept in the history or not, and waits for it. The run is nil if it never began.
func (in *invocation) carryOut(ctx context.Context, agent peer, setup run.Setup, record bool, start starter) (r *run.Run, err error) {
	// A command's heap is so small that a stream would set off a collection every few milliseconds.
	defer debug.SetGCPercent(debug.SetGCPercent(400))

	wait := func(runs *run.Manager) {
		r = start(runs, setup)
		select {
		case <-r.Done():
		case <-ctx.Done():
			why := fault.From(context.Cause(ctx))
			if why.Code != fault.Timeout {
				why = fault.New(fault.Interrupted, "Stopped by a signal; the agent may still be working")
			}
			r.Stop(why)
			<-r.Done()
		}
	}

	if !record {
		runs, _ := run.NewManager(in.client, nil) // With no journal there is nothing to fail.
		defer runs.Close()

		wait(runs)
		return r, nil
	}

	err = in.withWorkbench(func(bench *workbench.Workbench) error {
		if saved, ok := bench.Agents.Match(agent.ref, agent.Source.URL); ok {
			setup.AgentID = saved.ID
			setup.Agent = saved.Name()
		}
		wait(bench.Runs)
		return nil
	})

	return r, err
}

// follow carries out a run and prints it.
func (p *runPrinter) follow(ctx context.Context, setup run.Setup, start starter) error {
	setup.Options = p.options
	setup.PollEvery = max(p.pollEvery, 0)
	r, err := p.in.carryOut(ctx, p.agent, setup, p.record, start)
	if r == nil {
		return err
	}
	return cmp.Or(p.finish(r), err)
}
