// Package contract tests whether an agent follows its skills' schemas.
//
// A skill's input schema becomes a model: a slot for each field and item, with the choices worth trying there.
// Coverage packs those into rows, each of which is one valid input, and the breaker makes the invalid inputs.
// A tester sends both, shrinks each failure to its cause, and steers later rows round that cause.
package contract

import (
	"context"
	"slices"
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/card"
)

// maxPlannedRows bounds the time that counting takes. No model within the limits needs nearly as many.
const maxPlannedRows = 10_000

// Options say what to test, and how.
type Options struct {
	// Topic is the prefix of the topics under which the traffic is logged.
	Topic string
	// Skills are ids or names. Empty means all.
	Skills []string
	Seed   uint64
	Budget Budget
	// TaskTimeout is how long the agent gets for one input. Zero means the default, or longer for a slow agent.
	TaskTimeout time.Duration
	// OnCall, if it is set, is told of each input as it is sent.
	OnCall func()
}

// skillPlan is what a skill would be sent if nothing failed, or the reason why it can be sent nothing.
type skillPlan struct {
	skill *card.Skill
	model *model
	// rows are the valid inputs.
	rows    []row
	invalid []invalidCase
	// unbroken holds the constraints that have no invalid case.
	unbroken []omission

	skipReason string
	// hasNoSchema is set if it is skipped because there is no contract to test.
	hasNoSchema bool
}

func (p skillPlan) calls() int { return len(p.rows) + len(p.invalid) }

// Count says what Check would send if nothing failed. It contacts no one.
func Count(ctx context.Context, c *card.Card, options Options) Estimate {
	estimate := Estimate{Budget: options.Budget}
	for _, plan := range planSkills(ctx, c, options) {
		if plan.model != nil {
			estimate.Skills++
			estimate.Valid += len(plan.rows)
			estimate.Invalid += len(plan.invalid)
		}
	}

	return estimate
}

// Check tests each skill. It reports a trial for each input that passed, for each cause of a failure, and for each
// thing that was not tried. If the manager has a journal, the inputs go into the history.
func Check(ctx context.Context, runs *run.Manager, to request.Recipient, options Options, reporter finding.Reporter) {
	plans := planSkills(ctx, to.Card, options)

	// The smallest go first, so that the share of the budget that they leave goes to the larger.
	slices.SortStableFunc(plans, func(a, b skillPlan) int { return a.calls() - b.calls() })

	progress := &progress{reporter: reporter}
	for _, plan := range plans {
		progress.expect(plan.calls())
	}

	sender := &sender{ctx: ctx, runs: runs, options: options}
	end := time.Now().Add(options.Budget.time())

	var summary agentSummary
	for i, plan := range plans {
		if plan.model == nil {
			summary.addSkipped(plan)
			continue
		}

		sender.startSkill(to.WithOnly(*plan.skill), len(plans)-i, end)
		t := newTester(plan, sender, progress)
		t.run()
		summary.addTested(t)
	}

	for _, trial := range summary.trials(sender) {
		progress.report(trial)
	}
	progress.finish()
}

// progress keeps the number of expected trials in step with what happens.
type progress struct {
	reporter finding.Reporter
	// awaited counts the trials that have been announced and not reported.
	awaited int
}

func (p *progress) expect(trials int) {
	p.awaited += trials
	p.reporter.Expect(trials)
}

func (p *progress) report(trial finding.Trial) {
	if p.awaited == 0 {
		p.expect(1)
	}

	p.awaited--
	p.reporter.Report(trial)
}

// drop is for an input that has no trial of its own, because it failed as another did.
func (p *progress) drop() { p.expect(-min(p.awaited, 1)) }

func (p *progress) finish() { p.expect(-p.awaited) }

func planSkills(ctx context.Context, c *card.Card, options Options) []skillPlan {
	var plans []skillPlan
	if len(options.Skills) == 0 {
		for i := range c.Skills {
			plans = append(plans, planSkill(ctx, &c.Skills[i], options.Seed))
		}
	}

	for _, id := range options.Skills {
		if skill := c.Skill(id); skill != nil {
			plans = append(plans, planSkill(ctx, skill, options.Seed))
		} else {
			plans = append(plans, skillPlan{skill: &card.Skill{Name: id}, skipReason: "The card has no such skill"})
		}
	}

	return plans
}

func planSkill(ctx context.Context, skill *card.Skill, seed uint64) skillPlan {
	skip := func(reason string) skillPlan { return skillPlan{skill: skill, skipReason: reason} }

	if skill.Input != nil && skill.Input.Doc == nil {
		return skip("Its input schema is given by URL, and has not been fetched")
	}
	if !skill.Input.IsEnforced() {
		return skillPlan{skill: skill, skipReason: "It has no input schema", hasNoSchema: true}
	}

	inputSchema, err := skill.Input.Schema()
	if err != nil {
		return skip("Its input schema cannot be used: " + err.Error())
	}

	m, err := newModel(ctx, inputSchema, skill.Examples, seed, time.Now())
	if err != nil {
		return skip("No valid input could be made: " + err.Error())
	}

	plan := m.plan()
	plan.skill = skill

	return plan
}

func (m *model) plan() skillPlan {
	plan := skillPlan{model: m, rows: m.plannedRows()}
	plan.invalid, plan.unbroken = m.invalidCases(m.minimal, plan.rows)

	return plan
}

// openingRows returns the two inputs that go first: the smallest and the fullest. They may be one.
func (m *model) openingRows() []row {
	if len(m.full.changesFrom(m.minimal)) == 0 {
		return []row{m.minimal}
	}

	return []row{m.minimal, m.full}
}

// plannedRows returns the valid inputs that an agent gets if none of them fails.
func (m *model) plannedRows() []row {
	c := newCoverage(m)

	rows := m.openingRows()
	for _, r := range rows {
		c.add(r)
	}

	for r := c.next(); r != nil && len(rows) < maxPlannedRows; r = c.next() {
		rows = append(rows, r)
	}

	return rows
}
