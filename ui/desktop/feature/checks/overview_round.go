package checks

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/check"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/standings"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
)

// round is one step of a check of several agents: fetching their cards, or checking them.
type round struct {
	cancel context.CancelFunc
	total  int
	// pending has the agents whose checks have yet to end.
	pending map[standings.Agent]bool
}

func (r *round) describe() string {
	return fmt.Sprintf("Checking… %s of %s", human.Number(r.total-len(r.pending)), human.Count(r.total, "agent"))
}

// CheckAll runs the checks that send no message, on each of the workspace's agents.
func (o *Overview) CheckAll() {
	loop.Go(func(ctx context.Context) func() {
		show := o.load(ctx) // The page may not have been shown yet.

		return func() {
			show()
			o.startRound(o.members(), false)
		}
	})
}

// Cancel stops the checks that are under way.
func (o *Overview) Cancel() {
	if o.round != nil {
		o.round.cancel()
	}
}

// runRound does some work in the background, with its agents shown as being checked.
func (o *Overview) runRound(agents []standings.Agent, work func(context.Context, *round) (done func())) {
	if o.round != nil {
		return
	}

	roundCtx, cancel := context.WithCancel(context.Background())
	current := &round{cancel: cancel, total: len(agents), pending: map[standings.Agent]bool{}}
	for _, agent := range agents {
		current.pending[agent] = true
	}

	o.round = current
	o.notice.Set()
	o.showProgress()

	environment := o.environment
	loop.GoInteractive(func(ctx context.Context) func() {
		defer cancel()

		unlink := context.AfterFunc(ctx, cancel)
		defer unlink()

		done := work(roundCtx, current)
		return func() {
			o.round = nil
			if isSamePlace(o.environment, environment) {
				done()
			}
			o.showProgress()
		}
	})
}

func (o *Overview) showProgress() {
	o.list.SetCount(len(o.rows)) // This has the rows drawn again.
	o.CatchUp()
}

func (o *Overview) startRound(agents []standings.Agent, isLive bool) {
	environment := o.environment
	plan := newBasePlan(o.bench)
	plan.AllowSend = isLive

	o.runRound(agents, func(ctx context.Context, current *round) func() {
		var err error
		plan.Policy, err = environment.Workspace.CheckPolicy()
		if err != nil {
			return func() { o.notice.Set(kit.ErrorNotice(err)) }
		}

		if !isLive {
			return o.checkEach(current, agents, func(i int) (check.Report, error) {
				return o.bench.PrepareAgentCheck(ctx, environment, agents[i], plan).Run(ctx)
			})
		}

		prepared := make([]workbench.AgentCheck, len(agents))
		workbench.EachAgent(len(agents), func(i int) {
			prepared[i] = o.bench.PrepareAgentCheck(ctx, environment, agents[i], plan)
		})

		question := newLiveQuestion(ctx, prepared)
		if ctx.Err() != nil {
			return func() {}
		}

		return func() { o.askAndRun(question, agents, prepared) }
	})
}

// checkEach runs in the background, and returns the function that shows the outcome.
func (o *Overview) checkEach(current *round, agents []standings.Agent, run func(int) (check.Report, error)) func() {
	reports := make([]check.Report, len(agents))
	errs := make([]error, len(agents))

	workbench.EachAgent(len(agents), func(i int) {
		reports[i], errs[i] = run(i)

		loop.Post(func() {
			delete(current.pending, agents[i])
			o.showProgress()
		})
	})

	return func() {
		o.reports = reports
		o.notice.Set(kit.ErrorNotice(errors.Join(errs...)))
	}
}

// liveQuestion is what the user must know before several agents get messages.
type liveQuestion struct {
	// names are those of the agents that answered, and inProduction those of them that are in production.
	names        []string
	inProduction []string
	calls        int
}

func newLiveQuestion(ctx context.Context, prepared []workbench.AgentCheck) liveQuestion {
	var question liveQuestion
	for _, each := range prepared {
		if each.Err != nil {
			continue
		}

		question.names = append(question.names, each.Owner.Mention)
		question.calls += each.Plan.CountCalls(ctx).Calls()
		if each.Agent.ReachesProduction() {
			question.inProduction = append(question.inProduction, each.Owner.Mention)
		}
	}

	return question
}

func (o *Overview) askAndRun(question liveQuestion, agents []standings.Agent, prepared []workbench.AgentCheck) {
	run := func() {
		o.runRound(agents, func(ctx context.Context, current *round) func() {
			return o.checkEach(current, agents, func(i int) (check.Report, error) { return prepared[i].Run(ctx) })
		})
	}

	if len(question.names) == 0 { // Nothing can be sent, and the results say why.
		run()
		return
	}

	title := "Send test messages to " + human.Count(len(question.names), "agent") + "?"
	consequence := "They go to " + listNames(question.names) + ", and real agents may act on them. " +
		"The protocol's rules start a few tasks on each interface, and the contract tests plan " +
		human.Count(question.calls, "call") + " in all. Each agent has this budget:"

	askWithLimits(title, consequence, &o.limits, func() {
		for i := range prepared {
			o.limits.applyTo(&prepared[i].Plan)
		}

		if len(question.inProduction) == 0 {
			run()
			return
		}

		o.host.ConfirmProduction("Run live checks", "They would reach "+listNames(question.inProduction)+" there", run)
	})
}

func listNames(names []string) string { return human.Line(strings.Join(names, ", "), 300) }
