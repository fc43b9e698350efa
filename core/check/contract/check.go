package contract

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/schema"
)

// The defaults for Options.
const (
	DefaultCasesPerSkill = 20
	DefaultCaseTimeout   = 30 * time.Second
)

// Options say what to test, and how.
type Options struct {
	// Topic is the prefix of the topics under which the cases' traffic is logged.
	Topic string
	// Skills are ids or names. Empty means all.
	Skills []string
	Seed   uint64
	// CasesPerSkill is the most cases that a skill gets. Zero means the default.
	CasesPerSkill int
	// CaseTimeout is how long the agent gets for one case. Zero means the default.
	CaseTimeout time.Duration
}

// skillPlan is a skill's cases, or the reason why it has none.
type skillPlan struct {
	skill      *card.Skill
	schema     *schema.Schema
	cases      []Case
	skipReason string
}

// CountCases returns how many messages Check would send if nothing stopped it early. It contacts no one.
func CountCases(c *card.Card, options Options) int {
	skills, _ := selectSkills(c, options.Skills)

	count := 0
	for _, skill := range skills {
		count += len(planSkill(skill, options).cases)
	}

	return count
}

// Check sends each skill's cases, and reports a trial for each case and for each skill that has none.
// If the manager has a journal, the cases go into the history.
func Check(ctx context.Context, runs *run.Manager, to request.Recipient, options Options, reporter finding.Reporter) {
	plans := planSkills(ctx, to.Card, options)

	trialCount := 0
	for _, plan := range plans {
		trialCount += max(len(plan.cases), 1)
	}
	reporter.Expect(trialCount)

	agentBlockReason := ""
	for i, plan := range plans {
		if plan.skipReason != "" {
			reporter.Report(finding.Trial{
				Rule:    ruleValidRefused,
				Subject: plan.skill.Name,
				SkillID: plan.skill.ID,
				Skipped: plan.skipReason,
			})
			continue
		}

		sender := &caseSender{
			skillPlan:   plan,
			runs:        runs,
			to:          to.WithOnly(*plan.skill),
			topic:       fmt.Sprintf("%s/contract/%d", options.Topic, i+1),
			timeout:     cmp.Or(options.CaseTimeout, DefaultCaseTimeout),
			reporter:    reporter,
			blockReason: agentBlockReason,
		}
		sender.sendAll(ctx)

		if sender.agentIsBlocked {
			agentBlockReason = sender.blockReason
		}
	}
}

// selectSkills returns the skills with some ids or names, or all of them if none are given.
func selectSkills(c *card.Card, ids []string) (skills []*card.Skill, unknown []string) {
	if len(ids) == 0 {
		for i := range c.Skills {
			skills = append(skills, &c.Skills[i])
		}
		return skills, nil
	}

	for _, id := range ids {
		if skill := c.Skill(id); skill != nil {
			skills = append(skills, skill)
		} else {
			unknown = append(unknown, id)
		}
	}

	return skills, unknown
}

func planSkills(ctx context.Context, c *card.Card, options Options) []skillPlan {
	skills, unknown := selectSkills(c, options.Skills)

	var plans []skillPlan
	for _, id := range unknown {
		plans = append(plans, skipSkill(&card.Skill{Name: id}, "The card has no such skill"))
	}

	for _, skill := range skills {
		if ctx.Err() != nil {
			plans = append(plans, skipSkill(skill, cancelledReason))
		} else {
			plans = append(plans, planSkill(skill, options))
		}
	}

	return plans
}

func planSkill(skill *card.Skill, options Options) skillPlan {
	if skill.Input != nil && skill.Input.Doc == nil {
		return skipSkill(skill, "Its input schema is given by URL, and has not been fetched")
	}
	if !skill.Input.IsEnforced() {
		return skipSkill(skill, "It has no input schema")
	}

	inputSchema, err := skill.Input.Schema()
	if err != nil {
		return skipSkill(skill, "Its input schema cannot be used: "+err.Error())
	}

	cases, err := generate(inputSchema, skill.Examples, options.Seed, options.CasesPerSkill, time.Now())
	if err != nil {
		return skipSkill(skill, "No valid input could be made: "+err.Error())
	}

	return skillPlan{skill: skill, schema: inputSchema, cases: cases}
}

func skipSkill(skill *card.Skill, reason string) skillPlan {
	return skillPlan{skill: skill, skipReason: reason}
}
