package checks

import (
	"context"

	"a2adesk/core/check"
	"a2adesk/core/workbench"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
)

// newBasePlan returns the part of a plan that is the same for every agent.
func newBasePlan(bench *workbench.Workbench) check.Plan {
	return check.Plan{
		Groups:  []check.Group{check.Card, check.Schemas, check.Protocol, check.Contract},
		Seed:    1,
		Webhook: bench.Runs.Webhooks.Settings(),
	}
}

func (v *View) newPlan() check.Plan {
	agent, _ := v.bench.ResolveSaved(v.agent, v.found) // If there is no target, the card's findings say why.
	return agent.CheckPlan(newBasePlan(v.bench))
}

// CheckAgain repeats the last check, live or not, on the current card.
func (v *View) CheckAgain() { v.start(v.lastPlan) }

func (v *View) checkWithoutMessages() { v.start(v.newPlan()) }

// start runs a plan in place of any running check. It asks before it sends messages to production.
func (v *View) start(plan check.Plan) {
	if plan.AllowSend {
		v.host.AskIfProduction("Run live checks", func() { v.run(plan) })
	} else {
		v.run(plan)
	}
}

func (v *View) run(plan check.Plan) {
	v.cancelCheck()
	checkCtx, cancel := context.WithCancel(context.Background())
	v.cancelCheck = cancel

	// This session never runs. It represents the check until the card has been fetched.
	placeholder := check.NewSession(v.bench.Client, plan)
	v.lastPlan = plan
	v.session = placeholder
	v.progress = check.Progress{}
	v.notice.Set()
	v.results.reset(plan.Found)
	v.ShowPane(Results)

	agent := v.agent
	loop.GoInteractive(func(ctx context.Context) func() {
		unlink := context.AfterFunc(ctx, cancel)
		defer unlink()

		prepared := v.bench.PrepareSavedCheck(checkCtx, agent, plan)
		loop.Post(func() {
			if v.session != placeholder { // Another check has started since.
				return
			}

			v.session = prepared.Session
			v.notice.Set(kit.ErrorNotice(prepared.FetchErr), kit.ErrorNotice(prepared.PolicyErr))
			v.results.reset(prepared.Plan.Found)
		})

		err := prepared.Run(checkCtx)
		return func() {
			if err != nil {
				v.notice.Add(kit.ErrorNotice(err))
			}
			v.CatchUp()
		}
	})
}
