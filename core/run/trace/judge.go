package trace

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"a2adesk/core/base/finding"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
)

// MaxHops is how many calls long a chain may be.
const MaxHops = 8

// Rules lists the flaws that only a trace shows.
var Rules finding.Table

var (
	ruleCycle = Rules.Add(finding.Rule{
		ID:       "caller-cycle",
		Severity: finding.Warning,
		Demand:   "No agent is called on behalf of a call that it is still answering.",
		Fix:      "Return what the agent needs in the answer, rather than by calling it back.",
	})
	ruleTooManyHops = Rules.Add(finding.Rule{
		ID:       "caller-too-many-hops",
		Severity: finding.Warning,
		Demand:   fmt.Sprintf("A request passes through no more than %d agents in a row.", MaxHops),
		Fix:      "Call the agent that does the work directly, or stop passing a request on after a few hops.",
	})
)

// judge gives the calls their findings.
func (t *Trace) judge() {
	for _, call := range t.Calls {
		if cycle := cycleEndingAt(call); cycle != nil {
			call.addFinding(ruleCycle, "The calls go round in a cycle: ", cycle)
		}

		if call.Depth == MaxHops { // Those below it would only say the same.
			problem := fmt.Sprintf("This is hop %d of one request, and the limit is %d: ", MaxHops+1, MaxHops)
			call.addFinding(ruleTooManyHops, problem, chainTo(call, MaxHops+1))
		}
	}
}

// maxCycleLength keeps the search for cycles linear. A longer one has too many hops anyway.
const maxCycleLength = 4 * MaxHops

// cycleEndingAt returns the calls from the nearest ancestor with the same agent to a call, or nil.
func cycleEndingAt(call *Call) []*Call {
	length := 2
	for above := call.Parent; above != nil && length <= maxCycleLength; above = above.Parent {
		if above.Agent == call.Agent {
			return chainTo(call, length)
		}
		length++
	}

	return nil
}

// chainTo returns a call after its nearest ancestors, as a chain of some length.
func chainTo(call *Call, length int) []*Call {
	chain := make([]*Call, length)
	for i := range slices.Backward(chain) {
		chain[i] = call
		call = call.Parent
	}

	return chain
}

func (c *Call) addFinding(rule finding.Rule, problem string, chain []*Call) {
	names := make([]string, len(chain))
	for i, call := range chain {
		names[i] = call.Agent
	}

	message := problem + strings.Join(names, " → ")
	if slices.ContainsFunc(chain[1:], func(call *Call) bool { return !call.IsCertain() }) {
		message += ", if the inferred links are right"
	}

	c.Findings = append(c.Findings, rule.At("", message))
}

// AddRunFindings gives each call the findings of its run too, such as its caller's flaws. It opens every run, so it is
// for a trace that is about to be printed or exported, and that nothing else has yet.
func (t *Trace) AddRunFindings(ctx context.Context, runs *run.Manager) error {
	for _, call := range t.Calls {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}

		opened, err := runs.Open(call.Run)
		if err != nil {
			return err
		}

		for _, found := range opened.Findings() {
			isMark := found.Rule == timeline.RuleInjected.ID || found.Rule == timeline.RuleMocked.ID
			isInTurn := found.Entry >= call.Entry && (call.nextEntry == 0 || found.Entry < call.nextEntry)

			if isInTurn && !isMark {
				call.Findings = append(call.Findings, found.Finding)
			}
		}
		finding.Sort(call.Findings)
	}

	return nil
}
