package check

import (
	"context"
	"slices"
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/variable"
	"a2adesk/core/check/contract"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/webhook"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/card"
)

// Plan says what to check.
type Plan struct {
	client.Found
	// Source is the card's URL or file.
	Source   string
	Identity Identity
	// AgentID is set for a saved agent.
	AgentID string
	// Environment and Variables are the recipient's.
	Environment string
	Variables   *variable.Set
	Groups      []Group

	// AllowCalls allows the agent to be called at all.
	AllowCalls bool
	// AllowSend allows messages to be sent to it.
	AllowSend bool

	// Target is where contract tests and suites are sent.
	Target client.Target
	// Targets are the interfaces that the protocol's rules are tried on.
	Targets []client.Target

	// Skill limits the contract tests to one skill. The protocol checks send their messages to it too.
	Skill string
	// Text is the text of those messages.
	Text string
	// TaskTimeout is how long the agent gets for one task. Zero means the default.
	TaskTimeout time.Duration
	// Budget limits the contract tests.
	Budget contract.Budget
	// Seed makes the contract tests' cases repeatable.
	Seed uint64
	// Suites have been prepared for this agent. They run in order.
	Suites []PreparedSuite
	// IgnoredRules holds the ids of rules whose findings are dropped.
	IgnoredRules []string
	// Policy is the workspace's. It may be nil.
	Policy  *Policy
	Webhook webhook.Settings
}

// PreparedSuite is a suite for which all has been found and checked, and nothing has been sent.
type PreparedSuite interface {
	CountTrials() int
	// Check runs the cases, and reports each trial.
	Check(ctx context.Context, report func(finding.Trial))
}

// CountCalls says what the plan's contract tests would send. It contacts no one.
func (p *Plan) CountCalls(ctx context.Context) contract.Estimate {
	return contract.Count(ctx, p.Card, p.contractOptions(""))
}

func (p *Plan) includes(group Group) bool { return slices.Contains(p.Groups, group) }

// policy adds the ignored rules to the workspace's policy.
func (p *Plan) policy() Policy {
	var policy Policy
	if p.Policy != nil {
		policy = *p.Policy
	}

	policy.Ignores = slices.Clone(policy.Ignores)
	for _, id := range p.IgnoredRules {
		policy.Ignores = append(policy.Ignores, Ignore{Selector: Selector{Rule: id}})
	}

	return policy
}

func (p *Plan) coverage() Coverage {
	isLive := p.AllowCalls && p.AllowSend
	coverage := Coverage{IsLive: isLive}

	if p.includes(Schemas) {
		coverage.WholeGroups = append(coverage.WholeGroups, Schemas)
	}
	if isLive && p.includes(Protocol) && len(p.Targets) >= len(client.AllTargets(p.Card)) {
		coverage.WholeGroups = append(coverage.WholeGroups, Protocol)
	}
	if isLive && p.includes(Contract) && p.Skill == "" {
		coverage.WholeGroups = append(coverage.WholeGroups, Contract)
	}

	return coverage
}

func (p *Plan) recipient() request.Recipient {
	return request.Recipient{
		ID:          p.AgentID,
		Card:        p.Card,
		Target:      p.Target,
		Environment: p.Environment,
		Variables:   p.Variables,
	}
}

func (p *Plan) contractOptions(topic string) contract.Options {
	options := contract.Options{Topic: topic, Seed: p.Seed, Budget: p.Budget, TaskTimeout: p.TaskTimeout}
	if p.Skill != "" {
		options.Skills = []string{p.Skill}
	}

	return options
}

// TargetsToCheck returns a target for each of a card's interfaces that the client supports. If onlyChosen
// is set, it returns just the chosen one.
func TargetsToCheck(c *card.Card, chosen client.Target, onlyChosen bool) []client.Target {
	if onlyChosen {
		return []client.Target{chosen}
	}

	return client.AllTargets(c)
}
