package tap

import (
	"slices"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/serve/tap/relay"
	"a2adesk/core/serve/tap/replay"
	"a2adesk/core/spec/protocol"
)

// Passed is a call that has ended. It holds nothing that the caller or the agent wrote, and so no secret.
type Passed struct {
	Agent string
	// Operation is zero for a request that is not A2A.
	Operation protocol.Operation
	Started   time.Time
	Took      time.Duration
	// Status is zero if no response began.
	Status int
	Frames int
	// Failure is the code of the call's relay.Ending, if it has a fault.
	Failure fault.Code
	// Injected and IsMocked are the plan's.
	Injected string
	IsMocked bool
	// IsUnmatched is set if the call's mock had no answer to it.
	IsUnmatched bool
}

// Observe implements relay.Observer.
func (t *Tap) Observe(call *relay.Call, plan relay.Plan) relay.Observation {
	recorded := t.recorder.Observe(call, plan)
	if t.Watch == nil {
		return recorded
	}

	passed := Passed{
		Agent:     call.Agent.Name,
		Operation: call.Operation,
		Started:   call.Started,
		Injected:  plan.Injected,
		IsMocked:  plan.IsMocked,
	}
	passed.IsUnmatched = slices.ContainsFunc(plan.Findings, func(f finding.Finding) bool {
		return f.Rule == replay.RuleNoMatch.ID
	})

	return &watchedCall{Observation: recorded, passed: passed, watch: t.Watch}
}

type watchedCall struct {
	relay.Observation
	passed Passed
	watch  func(Passed)
}

func (w *watchedCall) Response(response relay.Response) {
	w.passed.Status = response.Status
	w.Observation.Response(response)
}

func (w *watchedCall) Frames(at time.Time, frames []string) {
	w.passed.Frames += len(frames)
	w.Observation.Frames(at, frames)
}

func (w *watchedCall) End(ending relay.Ending) {
	w.Observation.End(ending)

	w.passed.Took = ending.At.Sub(w.passed.Started)
	if ending.Fault != nil {
		w.passed.Failure = ending.Fault.Code
	}
	w.watch(w.passed)
}
