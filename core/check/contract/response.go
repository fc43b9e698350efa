package contract

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/run/answer"
	"a2adesk/core/spec/protocol"
)

const maxEvidenceLength = 300

// responseKind is what an agent did with an input, whether or not the input was valid.
type responseKind int

const (
	// inconclusive shows nothing about this case, though the next one may do better.
	inconclusive responseKind = iota
	completed
	askedForMore
	// refused is an error that blames the request.
	refused
	// declined is any other deliberate no.
	declined
	crashed
	// skillBlocked means that the skill's other cases would do no better.
	skillBlocked
	// agentBlocked means the same for all of the agent's cases.
	agentBlocked
)

// response is how an agent responded to a case.
type response struct {
	kind responseKind
	// summary describes it, as in "the task was rejected".
	summary string
	// evidence is what the agent said.
	evidence string
}

func (r response) blocksOtherCases() bool {
	return r.kind == skillBlocked || r.kind == agentBlocked
}

// skipReason returns the response as a sentence that says why its case could not be judged.
func (r response) skipReason() string {
	sentence := strings.ToUpper(r.summary[:1]) + r.summary[1:]
	return strings.TrimSuffix(sentence+": "+r.evidence, ": ") // The evidence may be empty.
}

func classifyRun(r *run.Run, snapshot run.Snapshot) response {
	evidence := human.Line(snapshot.Said.Line(), maxEvidenceLength)

	switch snapshot.State.Task() {
	case protocol.Completed:
		return classifyCompleted(r, snapshot)
	case protocol.InputRequired:
		return response{kind: askedForMore, summary: "the agent asked for more", evidence: evidence}
	case protocol.Rejected:
		return response{kind: declined, summary: "the task was rejected", evidence: evidence}
	case protocol.Failed:
		return response{kind: declined, summary: "the task failed", evidence: evidence}
	case protocol.AuthRequired:
		return response{kind: skillBlocked, summary: "the task needs a sign-in", evidence: evidence}
	default:
	}

	if snapshot.Fault != nil {
		return classifyFault(snapshot.Fault)
	}

	return response{kind: inconclusive, summary: "the task was left " + string(snapshot.State), evidence: evidence}
}

func classifyCompleted(r *run.Run, snapshot run.Snapshot) response {
	if snapshot.Status.State == "" { // There was no task.
		const summary = "the agent replied with a message, which does not show whether it took the input"
		return response{kind: inconclusive, summary: summary}
	}

	said := r.Answer()
	evidence := human.Line(cmp.Or(said.Text(), answer.Summarise(said.Parts())), maxEvidenceLength)

	return response{kind: completed, summary: "the task was completed", evidence: evidence}
}

// These group JSON-RPC error codes and HTTP statuses by what they say about an input.
var (
	refusalCodes = []int{
		-32600, // InvalidRequestError
		-32602, // InvalidParamsError
		-32005, // ContentTypeNotSupportedError
		http.StatusBadRequest,
		http.StatusUnprocessableEntity,
		http.StatusUnsupportedMediaType,
		http.StatusRequestEntityTooLarge,
	}
	crashCodes = []int{
		-32603, // InternalError
		-32006, // InvalidAgentResponseError
	}
	busyCodes = []int{
		http.StatusTooManyRequests,
		http.StatusServiceUnavailable,
		http.StatusGatewayTimeout,
		http.StatusRequestTimeout,
	}
	// undeliveredCodes mean that the input never reached the skill.
	undeliveredCodes = []int{
		-32700, // JSONParseError
		-32601, // MethodNotFoundError
		-32004, // UnsupportedOperationError
		-32008, // ExtensionSupportRequiredError
		-32009, // VersionNotSupportedError
		http.StatusPaymentRequired,
		http.StatusMethodNotAllowed,
	}
)

func classifyFault(err *fault.Fault) response {
	lines := append([]string{err.Message}, err.Details...)
	kind, summary := summarizeFault(err)

	return response{kind: kind, summary: summary, evidence: human.Line(strings.Join(lines, " "), maxEvidenceLength)}
}

func summarizeFault(err *fault.Fault) (kind responseKind, summary string) {
	code := err.WireCode
	isHTTPError := code >= 400 && code < 600
	isServerError := code >= 500 && code < 600

	name := string(err.Code)
	if isHTTPError {
		name = "HTTP " + human.Number(code)
	}

	switch {
	case err.NeedsSignIn():
		return skillBlocked, "the agent needs a sign-in"
	case err.Code == fault.Unreachable:
		return agentBlocked, "the agent could not be reached"
	case slices.Contains(busyCodes, code):
		return agentBlocked, "the agent is busy or unavailable"
	case slices.Contains(undeliveredCodes, code):
		return skillBlocked, "the message did not reach the skill"
	case slices.Contains(refusalCodes, code):
		return refused, "the agent refused it with " + name
	case slices.Contains(crashCodes, code), isServerError:
		return crashed, "the agent answered with " + name
	case err.Code == "AgentError", code == http.StatusConflict: // Its own code may stand for a business rule.
		return declined, "the agent answered with an error of its own"
	default:
		return inconclusive, "there was no answer to judge"
	}
}
