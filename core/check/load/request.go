package load

import (
	"cmp"
	"context"
	"net/http"
	"strconv"

	"a2adesk/core/base/fault"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// The kinds of error that are not named by the agent.
const (
	kindTimeout    = "timeout"
	kindNotStarted = "not started"
)

// Repeat returns the script that sends one request again and again. Its task must complete.
func Repeat(prepared request.Prepared) Script {
	do := func(ctx context.Context, runs *run.Manager) Outcome {
		r, snapshot := runs.StartAndAwait(ctx, prepared.Setup, prepared.Outgoing)

		outcome := Outcome{Runs: []*run.Run{r}}
		isAccepted := prepared.Setup.Delivery == run.Async && snapshot.Fault == nil && !snapshot.Live &&
			!snapshot.Status.State.IsTerminal()
		if snapshot.State != timeline.State(protocol.Completed) && !isAccepted {
			outcome.Kind, outcome.Detail = describeEnd(snapshot)
		}

		return outcome
	}

	return Script{AgentKey: prepared.Setup.AgentKey(), Do: do}
}

// describeEnd names the way in which a task did not complete.
func describeEnd(snapshot run.Snapshot) (kind, detail string) {
	switch {
	case snapshot.Live:
		return kindTimeout, "It was still " + string(snapshot.State)
	case snapshot.Fault != nil:
		return kindOf(snapshot.Fault), snapshot.Fault.Message
	default:
		return string(snapshot.State), snapshot.Said.Line()
	}
}

var kindsByCode = map[fault.Code]string{
	fault.Unreachable:      "unreachable",
	fault.Timeout:          kindTimeout,
	fault.Interrupted:      "interrupted",
	fault.BadReply:         "bad reply",
	fault.AgentFailed:      "failed",
	fault.SignInNeeded:     "sign-in needed",
	fault.SignInFailed:     "sign-in failed",
	fault.OriginNotAllowed: "origin not approved",
	fault.Usage:            "not sent",
}

func kindOf(err *fault.Fault) string {
	if http.StatusText(err.WireCode) != "" {
		return "HTTP " + strconv.Itoa(err.WireCode)
	}

	return cmp.Or(kindsByCode[err.Code], string(err.Code))
}
