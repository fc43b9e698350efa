package check

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"sync"
	"time"

	"a2adesk/core/base/event"
	"a2adesk/core/base/finding"
	"a2adesk/core/check/contract"
	"a2adesk/core/check/live"
	"a2adesk/core/check/static"
	"a2adesk/core/check/suite"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/webhook"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/card"
)

// Plan says what to check.
type Plan struct {
	client.Found
	// Source is the card's URL or file, and AgentID is set for a saved agent.
	Source, AgentID string
	Groups          []Group
	// Call lets the agent be called at all, and Send lets it be sent messages.
	Call, Send bool
	// Target is where contract tests and suites go, and Targets what the protocol is tried on.
	Target  client.Target
	Targets []client.Target
	// Skill limits the contract tests to one. It and Text are also what the protocol's rules send.
	Skill, Text string
	Seed        uint64
	Suite       suite.Suite
	Ignore      []string
	Webhook     webhook.Settings
}

func (p *Plan) has(group Group) bool { return slices.Contains(p.Groups, group) }

// ContractCases counts the messages that its contract tests would send.
func (p *Plan) ContractCases() int { return contract.Count(p.Card, p.contract("")) }

func (p *Plan) recipient() request.Recipient {
	return request.Recipient{ID: p.AgentID, Card: p.Card, Target: p.Target}
}

func (p *Plan) contract(topic string) contract.Options {
	return contract.Options{Topic: topic, Skills: slices.DeleteFunc([]string{p.Skill}, func(id string) bool { return id == "" }), Seed: p.Seed}
}

// Session is one check of one agent, which can be watched while it runs. It is safe for concurrent use.
type Session struct {
	plan   Plan
	client *client.Client

	mu       sync.Mutex
	report   Report
	expected int
	over     bool
}

// NewSession prepares a check.
func NewSession(c *client.Client, plan Plan) *Session {
	return &Session{plan: plan, client: c, report: Report{Name: plan.Card.Name, Source: plan.Source, Started: time.Now()}}
}

// Progressed is published after each result of a session.
type Progressed struct{ event.Base }

// Progress is how a session stands.
type Progress struct {
	Report
	Expected int
	Over     bool
}

// Progress returns the results so far, which the caller must not change.
func (s *Session) Progress() Progress {
	s.mu.Lock()
	defer s.mu.Unlock()
	return Progress{s.report, max(s.expected, len(s.report.Results)), s.over}
}

func (s *Session) update(change func()) {
	s.mu.Lock()
	change()
	s.mu.Unlock()
	s.client.Events.Publish(Progressed{})
}

// Run carries out the plan, until it is done or the context ends.
func (s *Session) Run(ctx context.Context) Report {
	p := &s.plan
	if p.has(Card) || p.has(Schemas) {
		for _, trial := range static.Check(p.Card) {
			reporter{s, groupOfStatic(trial.Rule)}.Report(trial)
		}
	}

	if p.Call {
		s.call(ctx)
	} else {
		s.skip(Protocol, ruleCalled, "A card from a file is checked offline.")
	}

	if !p.Send && slices.ContainsFunc(p.Card.Skills, func(skill card.Skill) bool { return skill.Input.Binding() }) {
		s.skip(Contract, ruleContract, "It needs a message to be sent, which a real agent may act on.")
	}

	s.update(func() {
		results := slices.Clone(s.report.Results) // They came in any order, and others may be reading them.
		slices.SortStableFunc(results, inOrder)
		s.report.Results, s.report.Took, s.report.Stopped, s.over = results, time.Since(s.report.Started), ctx.Err() != nil, true
	})

	return s.Progress().Report
}

func (s *Session) call(ctx context.Context) {
	p := &s.plan
	topic := "check-" + rand.Text()[:8]
	runs, _ := run.NewManager(s.client, nil) // With no journal there is nothing to fail.
	defer runs.Close()

	runs.Webhooks.Configure(p.Webhook)
	if p.has(Protocol) {
		options := live.Options{Agent: cmp.Or(p.AgentID, p.Card.Name), Topic: topic + "-p", Targets: p.Targets, Send: p.Send, Text: p.Text, SkillID: p.Skill, Webhooks: runs.Webhooks}
		live.Check(ctx, s.client, p.Found, options, reporter{s, Protocol})
	}

	if p.has(Contract) && p.Send {
		contract.Check(ctx, runs, p.recipient(), p.contract(topic+"-c"), reporter{s, Contract})
	}
	if p.has(Suite) {
		p.Suite.Check(ctx, runs, p.recipient(), topic+"-s", reporter{s, Suite})
	}
}

func (s *Session) skip(group Group, rule finding.Rule, reason string) {
	reporter{s, group}.Report(finding.Trial{Rule: rule, Skipped: reason})
}

func groupOfStatic(rule finding.Rule) Group {
	if strings.HasPrefix(rule.ID, "schema-") {
		return Schemas
	}
	return Card
}

// inOrder keeps a suite's cases as they were written.
func inOrder(a, b Result) int {
	order := slices.Index(Groups, a.Group) - slices.Index(Groups, b.Group)
	if a.Group == Protocol || a.Group == Contract {
		return cmp.Or(order, strings.Compare(a.Subject, b.Subject), strings.Compare(a.Rule.ID, b.Rule.ID))
	}
	return order
}

type reporter struct {
	*Session
	group Group
}

func (r reporter) Expect(trials int) {
	r.update(func() { r.expected = max(r.expected, len(r.report.Results)) + trials })
}

// Report has an ignored rule count as skipped, since it has not passed.
func (r reporter) Report(trial finding.Trial) {
	if !r.plan.has(r.group) {
		return
	}

	kept := slices.DeleteFunc(slices.Clone(trial.Findings), func(f finding.Finding) bool { return slices.Contains(r.plan.Ignore, f.Rule) })
	if len(kept) == 0 && (len(trial.Findings) > 0 || slices.Contains(r.plan.Ignore, trial.Rule.ID)) {
		trial.Skipped = "Its rule is ignored."
	}

	trial.Findings = kept
	r.update(func() { r.report.Results = append(r.report.Results, Result{trial, r.group}) })
}
