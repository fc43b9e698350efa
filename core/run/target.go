package run

import (
	"context"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/client"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// Target returns the interface that the run's calls currently go to. It is the setup's, unless that could not be used.
func (r *Run) Target() client.Target {
	target := r.recordedTarget()
	if r.manager.ResolveAddress != nil {
		target.URL = r.manager.ResolveAddress(r.Setup.AgentID, target.URL)
	}

	return target
}

func (r *Run) recordedTarget() client.Target {
	r.mu.Lock()
	defer r.mu.Unlock()

	return r.target
}

// NewDecoder returns a decoder of the run's frames.
func (r *Run) NewDecoder() *protocol.Decoder { return r.recordedTarget().Decoder() }

// setTarget moves a run that has no events yet to another interface. The next entry stores that.
func (r *Run) setTarget(target client.Target) {
	r.recordMu.Lock()
	defer r.recordMu.Unlock()

	r.decoder = target.Decoder()
	r.setupChanged = true

	r.mu.Lock()
	defer r.mu.Unlock()

	r.target = target
}

// exchangeWithFallback makes a turn's first call. Until the agent has been heard from, a call that cannot leave is
// tried on the card's other interfaces.
func (r *Run) exchangeWithFallback(ctx context.Context, call protocol.Call) exchangeOutcome {
	first := r.recordedTarget()
	if len(first.Fallbacks) == 0 || r.progress().Events > 0 {
		return r.exchange(ctx, call)
	}

	moveTo := func(target client.Target) {
		if target.Interface != r.recordedTarget().Interface {
			r.setTarget(target)
		}
	}

	var outcome exchangeOutcome
	used, err := client.WithFallback(ctx, first, call, func(target client.Target) error {
		moveTo(target)
		outcome = r.exchange(ctx, call)
		if outcome.err == nil {
			return nil
		}

		return outcome.err
	})

	moveTo(used)
	outcome.err = fault.From(err)
	return outcome
}

// targetFindings say why the run did not go to the card's first interface as the card gives it.
func (r *Run) targetFindings() []timeline.Finding {
	var findings []timeline.Finding
	for _, found := range r.recordedTarget().Findings {
		findings = append(findings, timeline.Finding{Finding: found, Count: 1})
	}

	return findings
}
