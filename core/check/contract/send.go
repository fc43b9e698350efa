package contract

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/protocol"
)

// atOnce is how many cases an agent has to work on at a time.
const atOnce = 4

const cancelled = "The check was cancelled"

// sender tries the cases of one skill.
type sender struct {
	plan
	runs *run.Manager
	// to has only this skill.
	to       request.Recipient
	topic    string
	patience time.Duration
	reporter finding.Reporter
	// blanket holds the outcomes of the valid inputs, once it is known that none was accepted.
	blanket map[outcome]bool

	mu   sync.Mutex
	seen map[outcome]bool
	// blocked is why no more is to be sent, and blockedAll extends that to the other skills.
	blocked    string
	blockedAll bool
}

// sendAll sends the first case alone, in case nothing gets through. The invalid ones go last, since
// their refusal only means something beside the answers to the valid ones.
func (s *sender) sendAll(ctx context.Context) {
	s.seen = map[outcome]bool{}
	firstInvalid := slices.IndexFunc(s.cases, func(c Case) bool { return c.Kind == Invalid })
	if firstInvalid < 0 {
		firstInvalid = len(s.cases)
	}

	s.sendRange(ctx, 0, 1)
	s.sendRange(ctx, 1, firstInvalid)
	if !s.seen[completed] && !s.seen[asked] {
		s.blanket = s.seen
		s.seen = map[outcome]bool{}
	}

	s.sendRange(ctx, firstInvalid, len(s.cases))
}

// sendRange reports in the order of the cases, so that two reports can be compared.
func (s *sender) sendRange(ctx context.Context, from, to int) {
	queue := make(chan int, to-from)
	trials := make([]chan finding.Trial, to)
	for i := from; i < to; i++ {
		trials[i] = make(chan finding.Trial, 1)
		queue <- i
	}

	close(queue)
	for range min(atOnce, to-from) {
		go func() {
			for i := range queue {
				trials[i] <- s.try(ctx, i)
			}
		}()
	}

	for _, trial := range trials[from:] {
		s.reporter.Report(<-trial)
	}
}

func (s *sender) try(ctx context.Context, index int) finding.Trial {
	c := s.cases[index]
	trial := finding.Trial{Rule: c.rule(), Subject: s.skill.Name + " · " + c.Title, SkillID: s.skill.ID, Input: s.schema.WithoutSecrets(c.Input)}
	trial.Skipped = s.whyNot(ctx)
	if trial.Skipped != "" {
		return trial
	}

	// A stream names the task in time for it to be cancelled, if it takes too long.
	prepared, err := request.Prepare(s.to, request.Request{
		Parts:          []protocol.Part{request.DataPart(c.Input)},
		SkipValidation: true,
		Delivery:       run.Stream,
	})
	if err != nil {
		trial.Skipped = err.Error()
		return trial
	}
	prepared.Setup.Topic = fmt.Sprintf("%s/%d", s.topic, index+1)

	patience := cmp.Or(s.patience, DefaultPatience)
	began := time.Now()
	waiting, stop := context.WithTimeout(ctx, patience)
	defer stop()

	r, now := s.runs.Await(waiting, prepared.Setup, prepared.Outgoing)
	trial.Topic = prepared.Setup.Topic
	trial.Took = time.Since(began)

	got := answerOf(r, now)
	switch {
	case !now.Live: // Otherwise Await has done this.
		defer r.Discard()
	case got.outcome != unclear:
	case ctx.Err() != nil:
		trial.Skipped = cancelled
		return trial
	default:
		got = answer{outcome: skillBlocked, summary: "the agent took longer than " + human.Duration(patience)}
	}

	s.note(got)
	trial.Findings, trial.Skipped = judge(c, got, s.blanket)
	if c.Kind != Invalid && got.outcome == completed {
		trial.Findings, trial.Skipped = judgeResults(r)
	}

	return trial
}

func (s *sender) whyNot(ctx context.Context) string {
	if ctx.Err() != nil {
		return cancelled
	}
	s.mu.Lock()
	defer s.mu.Unlock()

	return s.blocked
}

func (s *sender) note(got answer) {
	s.mu.Lock()
	defer s.mu.Unlock()

	s.seen[got.outcome] = true
	if !s.blockedAll && (got.outcome == skillBlocked || got.outcome == agentBlocked) {
		s.blocked = "Not sent, since " + got.summary
		s.blockedAll = got.outcome == agentBlocked
	}
}
