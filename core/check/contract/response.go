package contract

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/check/stacktrace"
	"a2adesk/core/run"
	"a2adesk/core/spec/protocol"
)

const maxEvidenceLength = 300

// responseKind is what an agent did with an input, whether or not the input was valid.
type responseKind int

const (
	// inconclusive shows nothing about this input, though the next one may do better.
	inconclusive responseKind = iota
	completed
	askedForMore
	// refused is an error that blames the request.
	refused
	// rejected is any other deliberate no.
	rejected
	// failed is a failed task, which may or may not be deliberate.
	failed
	crashed
	// hung means that the time ran out, and dropped that the agent broke off before it.
	hung
	dropped
	// skillBlocked means that the skill's other inputs would do no better.
	skillBlocked
	// agentBlocked means the same for all of the agent's skills, and so does unreachable.
	agentBlocked
	unreachable
)

// response is how an agent responded to an input.
type response struct {
	kind responseKind
	// summary describes it, as in "the task was rejected".
	summary string
	// evidence is the start of what the agent said.
	evidence string
	// stackTrace is a line of the stack trace in its error, if there is one.
	stackTrace string
	// hasException is set if what it said reads as an uncaught exception.
	hasException bool
	// result is set if it completed.
	result result

	topic string
	took  time.Duration
}

// isConclusive reports whether the response says anything about its input.
func (r response) isConclusive() bool { return r.kind != inconclusive && r.kind < skillBlocked }

// isResult reports whether the agent did the work, well or not.
func (r response) isResult() bool {
	return r.kind == completed && (!r.result.lacksData() || !r.result.turnsDown())
}

// sentence returns the response as a sentence, to say why its input could not be judged.
func (r response) sentence() string {
	sentence := strings.ToUpper(r.summary[:1]) + r.summary[1:]
	return strings.TrimSuffix(sentence+": "+r.evidence, ": ") // The evidence may be empty.
}

// exception matches the errors that a mistake in a program raises, and that no one raises on purpose.
var exception = regexp.MustCompile(strings.Join([]string{
	`\b(?:Key|Type|Attribute|Index|Name|Reference|Syntax|ZeroDivision|Overflow|Unicode\w*)Error\b`,
	`\b(?:NullPointer|NullReference|ClassCast|\w*IndexOutOf\w+|Arithmetic)Exception\b`,
	`Cannot read propert|is not a function|is not iterable|'NoneType' object|codec can't (?:en|de)code`,
	`nil pointer dereference|index out of range|\bpanic(?:ked)?\b`,
	`(?i:\binternal (?:server )?error\b|\bun(?:handled|caught) (?:exception|error)|agent execution (?:error|failed))`,
	`(?i:\bsomething went wrong|\bunexpected (?:error|exception))`,
}, "|"))

// newResponse makes a response of all that the agent said in an error or a status.
func newResponse(kind responseKind, summary, said string) response {
	trace := stacktrace.Find(said)

	return response{
		kind:         kind,
		summary:      summary,
		evidence:     human.Line(said, maxEvidenceLength),
		stackTrace:   trace,
		hasException: trace != "" || exception.MatchString(said),
	}
}

func classifyRun(r *run.Run, snapshot run.Snapshot) response {
	said := snapshot.Said.Line()

	switch snapshot.State.Task() {
	case protocol.Completed:
		return classifyCompleted(r, snapshot)
	case protocol.InputRequired:
		return newResponse(askedForMore, "the agent asked for more", said)
	case protocol.Rejected:
		return newResponse(rejected, "the task was rejected", said)
	case protocol.Failed:
		return newResponse(failed, "the task failed", said)
	case protocol.Canceled:
		return newResponse(failed, "the agent cancelled the task", said)
	case protocol.AuthRequired:
		return newResponse(skillBlocked, "the task needs a sign-in", said)
	default:
	}

	if snapshot.Fault != nil {
		return classifyFault(snapshot.Fault)
	}

	return newResponse(inconclusive, "the task was left "+string(snapshot.State), said)
}

func classifyCompleted(r *run.Run, snapshot run.Snapshot) response {
	got := response{kind: completed, summary: "the task was completed", result: readResult(r)}
	if snapshot.Status.State == "" { // There was no task.
		got.summary = "the agent replied with a message"
	}

	said := cmp.Or(got.result.data.String(), got.result.text)
	got.evidence = human.Line(said, maxEvidenceLength)

	// Some frameworks complete a task with the error as its result.
	if got.result.turnsDown() {
		got.stackTrace = stacktrace.Find(said)
	}
	got.hasException = got.stackTrace != "" || exception.MatchString(said)

	return got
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
	kind, summary := summarizeFault(err)
	return newResponse(kind, summary, strings.Join(append([]string{err.Message}, err.Details...), "\n"))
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
		return unreachable, "the agent could not be reached"
	case slices.Contains(busyCodes, code):
		return agentBlocked, "the agent is busy or unavailable"
	case slices.Contains(undeliveredCodes, code), err.Code == fault.BadReply && code == http.StatusNotFound:
		return skillBlocked, "the message did not reach the skill"
	case slices.Contains(refusalCodes, code):
		return refused, "the agent refused it with " + name
	case slices.Contains(crashCodes, code), isServerError:
		return crashed, "the agent answered with " + name
	case slices.Contains(err.Details, "gRPC status UNKNOWN"): // A server gives it for an uncaught exception.
		return crashed, "the agent answered with the gRPC status UNKNOWN"
	case err.Code == fault.AgentFailed:
		return failed, "the agent reported an error, and left the task unfinished"
	case err.Code == "AgentError", code == http.StatusConflict: // Its own code may stand for a business rule.
		return rejected, "the agent answered with an error of its own"
	case err.Code == fault.Interrupted:
		return dropped, "the agent broke off without an answer"
	case err.Code == fault.BadReply:
		return dropped, "the agent's answer could not be read"
	default:
		return inconclusive, "there was no answer to judge"
	}
}
