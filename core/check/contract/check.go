package contract

import (
	"context"
	"fmt"
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/schema"
)

// DefaultPatience is how long an agent gets for one case, unless the user says.
const DefaultPatience = 30 * time.Second

// Options say what to test, and where.
type Options struct {
	// Topic begins each case's own.
	Topic string
	// Skills are ids or names. Empty means all.
	Skills []string
	Seed   uint64
	// PerSkill is DefaultLimit if it is zero, and Patience is DefaultPatience.
	PerSkill int
	Patience time.Duration
}

// plan is a skill's cases, or why it has none.
type plan struct {
	skill   *card.Skill
	schema  *schema.Schema
	cases   []Case
	skipped string
}

func skillsFor(c *card.Card, options Options) (skills []*card.Skill, unknown []string) {
	for _, id := range options.Skills {
		if skill := c.Skill(id); skill != nil {
			skills = append(skills, skill)
		} else {
			unknown = append(unknown, id)
		}
	}

	for i := 0; i < len(c.Skills) && len(options.Skills) == 0; i++ {
		skills = append(skills, &c.Skills[i])
	}

	return skills, unknown
}

func planFor(skill *card.Skill, options Options) plan {
	p := plan{skill: skill}
	var err error
	if skill.Input != nil && skill.Input.Doc == nil {
		p.skipped = "Its input schema is given by URL, and has not been fetched"
	} else if !skill.Input.Binding() {
		p.skipped = "It has no input schema"
	} else if p.schema, err = skill.Input.Schema(); err != nil {
		p.skipped = "Its input schema cannot be used: " + err.Error()
	} else if p.cases, err = generate(p.schema, skill.Examples, options.Seed, options.PerSkill, time.Now()); err != nil {
		p.skipped = "No valid input could be made: " + err.Error()
	}

	return p
}

// Count returns how many messages Check would send if nothing stopped it early. It contacts no one.
func Count(c *card.Card, options Options) (messages int) {
	skills, _ := skillsFor(c, options)
	for _, skill := range skills {
		messages += len(planFor(skill, options).cases)
	}
	return messages
}

// Check sends each skill's cases, and reports a trial for each case and for each skill that has none.
// If the manager has a journal, the cases go into the history.
func Check(ctx context.Context, runs *run.Manager, to request.Recipient, options Options, reporter finding.Reporter) {
	skills, unknown := skillsFor(to.Card, options)
	var plans []plan
	for _, id := range unknown {
		plans = append(plans, plan{skill: &card.Skill{Name: id}, skipped: "The card has no such skill"})
	}

	for _, skill := range skills {
		if ctx.Err() != nil {
			plans = append(plans, plan{skill: skill, skipped: cancelled})
		} else {
			plans = append(plans, planFor(skill, options))
		}
	}

	trials := 0
	for _, p := range plans {
		trials += max(len(p.cases), 1)
	}

	reporter.Expect(trials)

	agentBlocked := ""
	for i, p := range plans {
		if p.skipped != "" {
			reporter.Report(finding.Trial{Rule: ruleValidRefused, Subject: p.skill.Name, SkillID: p.skill.ID, Skipped: p.skipped})
			continue
		}

		s := &sender{plan: p, runs: runs, to: to.WithOnly(*p.skill), patience: options.Patience, reporter: reporter, blocked: agentBlocked}
		s.topic = fmt.Sprintf("%s/contract/%d", options.Topic, i+1)
		s.sendAll(ctx)
		if s.blockedAll {
			agentBlocked = s.blocked
		}
	}
}
