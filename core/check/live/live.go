// Package live tests a running agent against the specification's rules, on each of its interfaces.
package live

import (
	"context"
	"crypto/rand"
	"sync"
	"sync/atomic"
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/webhook"
)

// DefaultTaskTimeout is how long a task may take, unless the options set another limit.
const DefaultTaskTimeout = 30 * time.Second

// Options say which interfaces a check calls, and what it may do there.
type Options struct {
	// Agent is the agent that the traffic log files the exchanges under.
	Agent string
	// Topic is the prefix of each trial's topic in the traffic log.
	Topic   string
	Targets []client.Target
	// AllowSend allows messages, which a real agent may act on, and cancellations and malformed requests, which may
	// take it down. Without it the check only reads.
	AllowSend bool
	// WithContractTests is set if contract tests send generated data to every skill anyway.
	WithContractTests bool

	// Text, SkillID and Data are what to send. Whatever is left out is picked from the card.
	Text    string
	SkillID string
	Data    *jsondoc.Value

	// TaskTimeout is how long each task may take.
	TaskTimeout time.Duration
	// Webhooks receives push notifications. If it is nil, they are not tested.
	Webhooks *webhook.Receiver

	// BeforeClosing, if set, runs any other checks, so that the closing one shows whether the agent survived them too.
	BeforeClosing func()
}

// replyTimeout is how long to wait for a response that takes no work.
func (o Options) replyTimeout() time.Duration {
	return min(o.TaskTimeout, 10*time.Second)
}

// gracePeriod is how long to wait for what should happen at once, such as the end of a finished stream.
func (o Options) gracePeriod() time.Duration {
	return min(o.TaskTimeout/4, 2*time.Second)
}

// check holds what all the trials of one call to Check share.
type check struct {
	Options
	ctx      context.Context
	client   *client.Client
	found    client.Found
	reporter finding.Reporter
	moments  atomic.Int64
}

// now returns a moment that is later than all before it.
func (c *check) now() moment { return moment(c.moments.Add(1)) }

// Check reports a trial of each rule on each target. It returns once the tasks that it started are
// over or cancelled. If the context ends first, the remaining trials are reported as skipped.
func Check(ctx context.Context, c *client.Client, found client.Found, options Options, reporter finding.Reporter) {
	if options.TaskTimeout == 0 {
		options.TaskTimeout = DefaultTaskTimeout
	}
	if options.Topic == "" {
		options.Topic = "check-" + rand.Text()
	}

	shared := &check{
		Options:  options,
		ctx:      ctx,
		client:   c,
		found:    found,
		reporter: reporter,
	}

	var interfaceSessions []*session
	for i, target := range options.Targets {
		interfaceSessions = append(interfaceSessions, newSession(shared, i, target, interfaceSessions))
	}
	sessions := append([]*session{newCardSession(shared)}, interfaceSessions...)

	total := 0
	for _, s := range sessions {
		total += len(s.probes)
	}
	reporter.Expect(total)

	if options.AllowSend && len(options.Targets) == 0 {
		found := ruleResult.At("", "No message could be sent, since the card has no interface that can be called")
		reporter.Expect(1)
		reporter.Report(finding.Trial{Rule: ruleResult, Findings: []finding.Finding{found}})
	}

	// The interfaces share the agent's tasks, so all finish one step before any starts the next.
	runStage := func(current stage) {
		inParallel(sessions, func(s *session) { s.runStage(current) })
	}

	inParallel(sessions, (*session).runMainStage)
	runStage(stageIsolation)
	inParallel(interfaceSessions, (*session).finishTasks)
	runStage(stageAfterTasks)
	runStage(stageReview)

	if options.BeforeClosing != nil {
		options.BeforeClosing()
	}
	runStage(stageClosing)
}

func inParallel[T any](items []T, do func(T)) {
	var wg sync.WaitGroup
	for _, item := range items {
		wg.Go(func() { do(item) })
	}
	wg.Wait()
}
