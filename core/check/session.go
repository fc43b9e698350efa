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
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/spec/card"
)

// Session is one check of one agent, which can be watched while it runs. It is safe for concurrent use.
type Session struct {
	plan   Plan
	policy Policy
	client *client.Client

	mu             sync.Mutex
	report         Report
	expectedTrials int
	calls          int
	finished       bool
}

// NewSession prepares a check.
func NewSession(c *client.Client, plan Plan) *Session {
	return &Session{
		plan:   plan,
		policy: plan.policy(),
		client: c,
		report: Report{
			Name:     plan.Card.Name,
			Source:   plan.Source,
			Identity: plan.Identity,
			Coverage: plan.coverage(),
			Started:  time.Now(),
		},
	}
}

// Progressed is published whenever a session's progress changes.
type Progressed struct{ event.Base }

// Progress is a session's report so far.
type Progress struct {
	Report
	// ExpectedTrials is how many trials there will be, as far as is known.
	ExpectedTrials int
	// Calls counts the inputs that the contract tests have sent.
	Calls int
	// Finished is set once the session has finished.
	Finished bool
}

// Progress returns the trials so far, which the caller must not change.
func (s *Session) Progress() Progress {
	s.mu.Lock()
	defer s.mu.Unlock()

	return Progress{
		Report:         s.report,
		ExpectedTrials: max(s.expectedTrials, len(s.report.Trials)),
		Calls:          s.calls,
		Finished:       s.finished,
	}
}

// CountCalls says what the session's contract tests will send. It is zero if there are none.
func (s *Session) CountCalls(ctx context.Context) contract.Estimate {
	if !s.plan.AllowSend || !s.plan.includes(Contract) {
		return contract.Estimate{}
	}

	return s.plan.CountCalls(ctx)
}

// Run carries out the plan, until it is done or the context ends.
func (s *Session) Run(ctx context.Context) Report {
	plan := &s.plan

	if plan.includes(Card) || plan.includes(Schemas) {
		for _, trial := range static.Check(plan.Card) {
			group := groupOfStaticRule(trial.Rule)
			s.reporterFor(group).Report(trial)
		}
	}

	if plan.includes(Card) {
		for _, rule := range s.policy.HouseRules {
			s.reporterFor(Card).Report(rule.try(plan.Card))
		}
	}

	if plan.AllowCalls {
		s.checkAgent(ctx)
	} else {
		s.skipGroup(Protocol, ruleProtocolGroup, "A card from a file is checked offline.")
	}

	if !plan.AllowSend && slices.ContainsFunc(plan.Card.Skills, hasInputSchema) {
		s.skipGroup(Contract, ruleContractGroup, "It needs a message to be sent, which a real agent may act on.")
	}

	if ctx.Err() == nil {
		s.failIfNothingTried()
	}

	s.finish(ctx)
	return s.Progress().Report
}

// failIfNothingTried keeps a check of an agent from passing on skips alone.
func (s *Session) failIfNothingTried() {
	trials := s.Progress().Trials
	wasTried := func(trial Trial) bool { return trial.Outcome() != Skipped || trial.Ignored > 0 }
	if len(trials) == 0 || trials[0].Group.isAboutCard() || slices.ContainsFunc(trials, wasTried) {
		return
	}

	first := trials[0]
	found := ruleNothingTried.At("", "Every check was skipped. "+first.Skipped)
	s.reporterFor(first.Group).Report(finding.Trial{Rule: ruleNothingTried, Findings: []finding.Finding{found}})
}

func hasInputSchema(skill card.Skill) bool { return skill.Input.IsEnforced() }

// checkAgent runs the groups that call the agent.
func (s *Session) checkAgent(ctx context.Context) {
	plan := &s.plan
	topic := "check-" + rand.Text()[:8]

	runs, _ := run.NewManager(s.client, nil) // It cannot fail without a journal.
	defer runs.Close()
	runs.Webhooks.Configure(plan.Webhook)

	if !plan.includes(Protocol) {
		s.sendCases(ctx, runs, topic)
		return
	}

	options := live.Options{
		Agent:             cmp.Or(plan.AgentID, plan.Card.Name),
		Topic:             topic + "-p",
		Targets:           plan.Targets,
		AllowSend:         plan.AllowSend,
		WithContractTests: plan.includes(Contract),
		Text:              plan.Text,
		SkillID:           plan.Skill,
		Webhooks:          runs.Webhooks,
		TaskTimeout:       plan.TaskTimeout,
		BeforeClosing:     func() { s.sendCases(ctx, runs, topic) },
	}
	live.Check(ctx, s.client, plan.Found, options, s.reporterFor(Protocol))
}

// sendCases runs the contract tests and the suites.
func (s *Session) sendCases(ctx context.Context, runs *run.Manager, topic string) {
	plan := &s.plan

	if plan.includes(Contract) && plan.AllowSend {
		options := plan.contractOptions(topic + "-c")
		options.OnCall = func() { s.update(func() { s.calls++ }) }
		contract.Check(ctx, runs, plan.recipient(), options, s.reporterFor(Contract))
	}

	if plan.includes(Suite) {
		s.runSuites(ctx)
	}
}

func (s *Session) runSuites(ctx context.Context) {
	reporter := s.reporterFor(Suite)

	trials := 0
	for _, prepared := range s.plan.Suites {
		trials += prepared.CountTrials()
	}
	reporter.Expect(trials)

	for _, prepared := range s.plan.Suites {
		prepared.Check(ctx, reporter.Report)
	}
}

func (s *Session) skipGroup(group Group, rule finding.Rule, reason string) {
	s.reporterFor(group).Report(finding.Trial{Rule: rule, Skipped: reason})
}

func (s *Session) finish(ctx context.Context) {
	s.update(func() {
		// Trials arrive in any order. Sort a copy, because others may be reading them.
		trials := slices.Clone(s.report.Trials)
		slices.SortStableFunc(trials, compareTrials)

		s.report.Trials = trials
		s.report.Took = time.Since(s.report.Started)
		s.report.Stopped = ctx.Err() != nil
		s.report = s.policy.Baseline.Apply(s.report)
		s.finished = true
	})
}

// compareTrials orders trials by group, and protocol trials by subject and rule too. The
// others keep their order, so a suite's cases stay as they were written.
func compareTrials(a, b Trial) int {
	byGroup := slices.Index(Groups, a.Group) - slices.Index(Groups, b.Group)
	if a.Group != Protocol {
		return byGroup
	}

	return cmp.Or(byGroup, strings.Compare(a.Subject, b.Subject), strings.Compare(a.Rule.ID, b.Rule.ID))
}

// update makes a change with the lock held, and publishes it.
func (s *Session) update(change func()) {
	s.mu.Lock()
	change()
	s.mu.Unlock()

	s.client.Events.Publish(Progressed{})
}

// groupReporter is the finding.Reporter that adds one group's trials to a session.
type groupReporter struct {
	session *Session
	group   Group
}

func (s *Session) reporterFor(group Group) groupReporter {
	return groupReporter{session: s, group: group}
}

// Expect implements finding.Reporter.
func (r groupReporter) Expect(trials int) {
	s := r.session
	s.update(func() {
		s.expectedTrials = max(s.expectedTrials, len(s.report.Trials)) + trials
	})
}

// Report implements finding.Reporter.
func (r groupReporter) Report(trial finding.Trial) {
	s := r.session
	if !s.plan.includes(r.group) {
		return
	}

	if r.group.isAboutCard() {
		trial.Findings = withPaths(s.plan.Card.Doc, trial.Findings)
	} else {
		trial = trial.Masked(s.client.Traffic.Secrets.MaskFor(cmp.Or(s.plan.AgentID, s.plan.Card.Name)))
	}

	s.update(func() {
		judged := s.policy.adjust(&s.report, Trial{Trial: trial, Group: r.group})
		s.report.Trials = append(s.report.Trials, judged)
	})
}
