// Package live tries the specification's rules on a running agent, on each of its interfaces.
package live

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/webhook"
)

// DefaultPatience is how long a task may take, unless the options say.
const DefaultPatience = 30 * time.Second

// Options say where a check goes, and what it may do there.
type Options struct {
	// Agent is whose the exchanges are in the traffic, and each trial's topic there begins with Topic.
	Agent, Topic string
	Targets      []client.Target
	// Send allows messages, which a real agent may act on.
	Send bool
	// Text, SkillID and Data are what to send. What is left out is picked from the card.
	Text, SkillID string
	Data          *jsondoc.Value
	// Patience is how long each task may take.
	Patience time.Duration
	// Webhooks is nil to leave push notifications untried.
	Webhooks *webhook.Receiver
}

// replyPatience is how long to wait for an answer that takes no work.
func (o Options) replyPatience() time.Duration { return min(o.Patience, 10*time.Second) }

// grace is how long to wait for what should happen at once, such as the end of a finished stream.
func (o Options) grace() time.Duration { return min(o.Patience/4, 2*time.Second) }

// check is what all the trials of one run share.
type check struct {
	Options
	ctx      context.Context
	client   *client.Client
	found    client.Found
	reporter finding.Reporter
}

// Check reports a trial of each rule on each target. It returns once the tasks that it started are
// over or cancelled. If the context ends first, the trials that are left are reported as skipped.
func Check(ctx context.Context, c *client.Client, found client.Found, options Options, reporter finding.Reporter) {
	options.Patience = cmp.Or(options.Patience, DefaultPatience)
	options.Topic = cmp.Or(options.Topic, "check-"+rand.Text())
	run := &check{options, ctx, c, found, reporter}
	sessions := []*session{run.cardSession()}
	for i, target := range options.Targets {
		sessions = append(sessions, run.session(i, target, sessions[1:]))
	}

	total := 0
	for _, s := range sessions {
		total += len(s.plan)
	}

	reporter.Expect(total)
	inParallel(sessions, (*session).run)
}

func (s *session) run() {
	s.runStage(probing)
	s.tidyUp()
	s.closeInboxes()
	s.runStage(lookingBack)
	s.runStage(reviewing)
}

func (s *session) runStage(now stage) {
	inParallel(slices.DeleteFunc(slices.Clone(s.plan), func(p probe) bool { return p.stage != now }), func(p probe) {
		s.reporter.Report(s.try(p))
	})
}

func inParallel[T any](items []T, do func(T)) {
	var work sync.WaitGroup
	for _, item := range items {
		work.Go(func() { do(item) })
	}
	work.Wait()
}
