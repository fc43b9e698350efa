package contract

import (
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

// maxConcurrentCases is how many cases an agent has to work on at a time.
const maxConcurrentCases = 4

const cancelledReason = "The check was cancelled"

// caseSender sends the cases of one skill, and reports their trials.
type caseSender struct {
	skillPlan
	runs *run.Manager
	// to is the agent, with only this skill in its card.
	to       request.Recipient
	topic    string
	timeout  time.Duration
	reporter finding.Reporter

	// validRefusals holds the kinds of response that the valid inputs got, if none of them was accepted.
	validRefusals map[responseKind]bool

	mu        sync.Mutex
	seenKinds map[responseKind]bool
	// blockReason is set once no more cases are to be sent.
	blockReason string
	// agentIsBlocked extends that to the agent's other skills.
	agentIsBlocked bool
}

// sendAll sends the first case alone, in case nothing gets through. The invalid cases go last, because
// refusing them only means something in comparison with the responses to the valid ones.
func (s *caseSender) sendAll(ctx context.Context) {
	firstInvalid := slices.IndexFunc(s.cases, func(c Case) bool { return c.Kind == Invalid })
	if firstInvalid < 0 {
		firstInvalid = len(s.cases)
	}

	s.seenKinds = map[responseKind]bool{}
	s.sendRange(ctx, 0, 1)
	s.sendRange(ctx, 1, firstInvalid)

	acceptedAny := s.seenKinds[completed] || s.seenKinds[askedForMore]
	if !acceptedAny {
		s.validRefusals = s.seenKinds
		s.seenKinds = map[responseKind]bool{}
	}

	s.sendRange(ctx, firstInvalid, len(s.cases))
}

// sendRange sends cases concurrently, but reports them in order, so that two reports can be compared.
func (s *caseSender) sendRange(ctx context.Context, from, to int) {
	queue := make(chan int, to-from)
	trials := make([]chan finding.Trial, to)
	for i := from; i < to; i++ {
		trials[i] = make(chan finding.Trial, 1)
		queue <- i
	}
	close(queue)

	for range min(maxConcurrentCases, to-from) {
		go func() {
			for i := range queue {
				trials[i] <- s.sendCase(ctx, i)
			}
		}()
	}

	for _, trial := range trials[from:] {
		s.reporter.Report(<-trial)
	}
}

func (s *caseSender) sendCase(ctx context.Context, index int) finding.Trial {
	c := s.cases[index]
	trial := finding.Trial{
		Rule:    c.rule(),
		Subject: s.skill.Name + " · " + c.Title,
		SkillID: s.skill.ID,
		Input:   s.schema.WithoutSecrets(c.Input),
		Skipped: s.reasonNotToSend(ctx),
	}
	if trial.Skipped != "" {
		return trial
	}

	prepared, err := request.Prepare(s.to, request.Request{
		Parts:          []protocol.Part{request.DataPart(c.Input)},
		SkipValidation: true,
		AllowMasks:     true,
		Delivery:       run.Stream, // It gives the task's id early, so that a slow task can be cancelled.
	})
	if err != nil {
		trial.Skipped = err.Error()
		return trial
	}

	trial.Topic = fmt.Sprintf("%s/%d", s.topic, index+1)
	prepared.Setup.Topic = trial.Topic

	started := time.Now()
	caseCtx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()

	r, snapshot := s.runs.StartAndAwait(caseCtx, prepared.Setup, prepared.Outgoing)
	trial.Took = time.Since(started)

	wasCutShort := snapshot.Live
	if !wasCutShort { // Otherwise Await has already cancelled the task.
		defer r.CancelAndWait()
	}

	got := classifyRun(r, snapshot)
	if wasCutShort && got.kind == inconclusive {
		if ctx.Err() != nil {
			trial.Skipped = cancelledReason
			return trial
		}
		got = response{kind: skillBlocked, summary: "the agent took longer than " + human.Duration(s.timeout)}
	}
	s.recordResponse(got)

	if c.Kind != Invalid && got.kind == completed {
		trial.Findings, trial.Skipped = judgeResults(r)
	} else {
		trial.Findings, trial.Skipped = judgeResponse(c, got, s.validRefusals)
	}

	return trial
}

func (s *caseSender) reasonNotToSend(ctx context.Context) string {
	if ctx.Err() != nil {
		return cancelledReason
	}

	s.mu.Lock()
	defer s.mu.Unlock()

	return s.blockReason
}

func (s *caseSender) recordResponse(got response) {
	s.mu.Lock()
	defer s.mu.Unlock()

	s.seenKinds[got.kind] = true
	if got.blocksOtherCases() && !s.agentIsBlocked {
		s.blockReason = "Not sent, since " + got.summary
		s.agentIsBlocked = got.kind == agentBlocked
	}
}
