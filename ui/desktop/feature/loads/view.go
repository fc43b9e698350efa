// Package loads is the tab that puts a load on an agent, and charts how it copes.
package loads

import (
	"context"
	"errors"

	"a2adesk/core/base/human"
	"a2adesk/core/check/load"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/snippet"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// Host is what the tab needs from the window around it.
type Host interface {
	// Agent returns the agent that the load goes to.
	Agent() (workbench.Agent, error)
	// AskIfProduction calls proceed, once the user has agreed if the agent is in production.
	AskIfProduction(action string, proceed func())
	// OpenRun shows a run that was kept.
	OpenRun(id run.ID)
	// ShowComposer shows where a message is written.
	ShowComposer()
}

// View is the tab.
type View struct {
	*kit.Box
	host  Host
	bench *workbench.Workbench

	sources *sourcePicker
	plan    *planForm
	results *results

	startButton  *kit.Button
	stopButton   *kit.Button
	exportButton *kit.Button
	notice       *kit.Box
	body         *kit.Box

	// session is the latest load, or nil before the first.
	session *load.Session
	// stop is nil unless a load is being prepared or is running.
	stop context.CancelFunc
}

// New makes the tab. It sends nothing until the user starts a load.
func New(host Host, bench *workbench.Workbench) *View {
	v := &View{host: host, bench: bench, notice: kit.Column(0), body: kit.Column(0)}

	v.sources = newSourcePicker(bench, v.refresh)
	v.plan = newPlanForm(v.Start)
	v.results = newResults(host.OpenRun)

	v.startButton = kit.NewButton(kit.Primary, "Start", v.Start)
	v.stopButton = kit.NewButton(kit.Secondary, "Stop", v.Stop)
	v.exportButton = kit.NewButton(kit.Link, "Export for k6…", v.export)

	top := kit.Row(12, kit.Grow(v.sources), v.exportButton, v.startButton, v.stopButton)
	header := kit.Column(10, top, v.plan, v.notice).Pad(theme.Margin, 12).WithHairlines(kit.Bottom)
	v.Box = kit.Column(0, header, kit.Grow(v.body))
	v.refresh()

	return v
}

// Offer makes a request that the user has just sent the one for the next load. It has not been expanded, and its title
// is masked. Each task of the load will start a conversation of its own.
func (v *View) Offer(sent request.Request, title string) {
	if v.IsRunning() || sent.TaskID != "" {
		return
	}

	if sent.Conversation != "" {
		sent.Conversation = ""
		sent.ContextID = ""
	}

	v.sources.offer(source{label: "The last message: " + human.Line(title, 80), request: &sent})
}

// ListSuites reads the workspace's requests for the agent again.
func (v *View) ListSuites() {
	agent, _ := v.host.Agent() // Starting a load reports an agent that has no target.
	v.sources.listSuites(agent.Saved)
}

// IsRunning reports whether there is a load to stop.
func (v *View) IsRunning() bool { return v.stop != nil }

// Stop ends the load, and cancels the tasks that are open.
func (v *View) Stop() {
	if v.stop != nil {
		v.stop()
	}
}

// Start begins a load, unless one is running.
func (v *View) Start() {
	chosen, hasSource := v.sources.chosen()
	if v.IsRunning() || !hasSource {
		return
	}

	agent, plan, err := v.read()
	if err == nil {
		v.host.AskIfProduction("Start a load", func() { v.run(agent, chosen, plan) })
	}
}

// read returns what a load needs besides its source. It shows any error.
func (v *View) read() (workbench.Agent, load.Plan, error) {
	agent, agentErr := v.host.Agent()
	plan, planErr := v.plan.read()

	err := errors.Join(agentErr, planErr)
	v.notice.Set(kit.ErrorNotice(err))

	return agent, plan, err
}

func (v *View) run(agent workbench.Agent, chosen source, plan load.Plan) {
	if v.IsRunning() {
		return
	}

	loadCtx, cancel := context.WithCancel(context.Background())
	v.stop = cancel
	v.refresh()

	loop.GoInteractive(func(ctx context.Context) func() {
		unlink := context.AfterFunc(ctx, cancel)
		defer unlink()
		defer cancel()

		session, err := chosen.prepare(loadCtx, v.bench, agent, plan)
		if err == nil {
			loop.Post(func() {
				v.session = session
				v.refresh()
			})
			session.Run(loadCtx)
		}

		return func() {
			v.stop = nil
			v.notice.Set(kit.ErrorNotice(err))
			v.refresh()
		}
	})
}

// CatchUp shows the figures so far.
func (v *View) CatchUp() {
	if v.session != nil && v.IsRunning() {
		v.results.show(v.session.Report())
	}
}

func (v *View) refresh() {
	chosen, hasSource := v.sources.chosen()

	v.startButton.SetShown(!v.IsRunning())
	v.startButton.SetEnabled(hasSource)
	v.stopButton.SetShown(v.IsRunning())
	v.exportButton.SetShown(chosen.request != nil)

	switch {
	case v.session != nil:
		v.results.show(v.session.Report())
		v.body.Set(kit.Grow(v.results))
	case hasSource:
		const explanation = "Each user sends its next task as soon as its last has ended. With a rate, tasks start " +
			"on time however the agent keeps up. A real agent may act on each, and charge for it."
		v.body.Set(kit.EmptyState("No load yet", explanation))
	default:
		const explanation = "Send a message, or save a request for this agent. Then many users can send it at once."
		compose := kit.NewButton(kit.Link, "Write a message", v.host.ShowComposer)
		v.body.Set(kit.EmptyState("Nothing to send yet", explanation, compose))
	}
}

func (v *View) export() {
	chosen, _ := v.sources.chosen()
	agent, plan, err := v.read()
	if err != nil {
		return
	}

	loop.Go(func(ctx context.Context) func() {
		var script snippet.Program

		prepared, err := v.bench.CodeSource(ctx, agent, *chosen.request, nil)
		if err == nil {
			script, err = snippet.WriteK6(prepared, plan, load.Thresholds{})
		}
		if err != nil {
			return func() { v.notice.Set(kit.ErrorNotice(err)) }
		}

		return func() { kit.SaveFile("load.js", script.Code, v.showSaved) }
	})
}

func (v *View) showSaved(path string) {
	v.notice.Set(kit.NewText("Saved to "+path, theme.Caption.WithColor(theme.Success)))
}
