package mcp

import (
	"context"
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/check"
	"a2adesk/core/check/report"
)

const stoppedEarly = `The timeout came before the end. Give a longer "timeoutSeconds", or test less at a time.`

type checkArguments struct {
	agentArguments
	Live   bool          `json:"live"`
	Only   []check.Group `json:"only"`
	Ignore []string      `json:"ignore"`
	Skill  string        `json:"skill"`
	Text   string        `json:"text"`
}

type checkResult struct {
	Passed   bool             `json:"passed" jsonschema:"It ran to its end, and no finding is an error"`
	Next     string           `json:"next,omitempty"`
	Summary  check.Tally      `json:"summary"`
	Findings []report.Finding `json:"findings"`
	Skipped  []skippedChecks  `json:"skipped,omitempty"`
}

type skippedChecks struct {
	Reason string `json:"reason"`
	Count  int    `json:"count"`
}

func checkAgent(ctx context.Context, c *call, arguments checkArguments) (*checkResult, error) {
	c.readOn = `The worst findings are first. Fix those, or check again with "only", "skill" or "ignore".`

	policy, err := c.bench.Workspaces.Current().Workspace.CheckPolicy()
	if err != nil {
		return nil, err
	}

	plan, err := arguments.plan(policy)
	if err != nil {
		return nil, err
	}

	agent, err := c.findAgent(ctx, arguments.agentArguments)
	if err != nil && fault.From(err).Code == fault.CardInvalid {
		plan.Source = agent.Ref.String()
		return describeCheck(check.UnreadableCardReport(plan, err)), nil
	}
	if err != nil {
		return nil, err
	}

	if plan.AllowSend {
		if err := c.allowTests(agent); err != nil {
			return nil, err
		}
	}

	session, err := c.bench.PrepareCheck(ctx, agent, plan)
	if err != nil {
		return nil, err
	}

	c.watch(func() string {
		progress := session.Progress()
		return human.Number(len(progress.Trials)) + " of " + human.Count(progress.ExpectedTrials, "check")
	})

	return describeCheck(session.Run(ctx)), nil
}

func (a checkArguments) plan(policy *check.Policy) (check.Plan, error) {
	plan := check.Plan{
		Groups:       a.Only,
		AllowSend:    a.Live,
		Skill:        a.Skill,
		Text:         a.Text,
		Seed:         1,
		IgnoredRules: a.Ignore,
		Policy:       policy,
	}

	if !a.Live && slices.Contains(a.Only, check.Contract) {
		return plan, fault.New(fault.Usage, `Contract tests send messages, so they need "live"`)
	}
	if len(a.Only) == 0 {
		plan.Groups = []check.Group{check.Card, check.Schemas, check.Protocol, check.Contract}
	}

	for _, id := range a.Ignore {
		if err := check.ValidateRulePattern(id, policy.HouseRuleIDs()); err != nil {
			return plan, fault.From(err).WithHint(`Take it from a finding's "rule".`)
		}
	}

	return plan, nil
}

func describeCheck(done check.Report) *checkResult {
	result := &checkResult{Summary: check.Count(done), Findings: report.Findings(done)}
	result.Passed = !result.Summary.HasAtLeast(finding.Error) && !done.Stopped
	if done.Stopped {
		result.Next = stoppedEarly
	}

	for _, trial := range done.TrialsWithOutcome(check.Skipped) {
		i := slices.IndexFunc(result.Skipped, func(s skippedChecks) bool { return s.Reason == trial.Skipped })
		if i < 0 {
			result.Skipped = append(result.Skipped, skippedChecks{Reason: trial.Skipped, Count: 1})
		} else {
			result.Skipped[i].Count++
		}
	}

	return result
}
