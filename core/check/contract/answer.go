package contract

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// outcome is what an agent did with an input, whatever the input's kind.
type outcome int

const (
	// unclear tells nothing of this case, but the next may fare better.
	unclear outcome = iota
	completed
	asked
	// refused is an error that blames the request, and declined is any other deliberate no.
	refused
	declined
	crashed
	// The skill's other cases, or all the agent's, would fare no better.
	skillBlocked
	agentBlocked
)

type answer struct {
	outcome outcome
	// summary words it, such as "the task was rejected".
	summary string
	// words are the agent's own.
	words string
}

const maxEvidence = 300

func answerOf(r *run.Run, now run.Snapshot) answer {
	var words string
	if message := now.Status.Message; message != nil {
		words = human.Line(cmp.Or(message.Text(), timeline.Summarise(message.Parts)), maxEvidence)
	}

	switch state := now.State.Task(); {
	case state == protocol.Completed && now.Status.State == "":
		return answer{unclear, "the agent replied with a message, which does not show whether it took the input", ""}
	case state == protocol.Completed:
		for _, result := range r.Results(1) {
			words = cmp.Or(words, timeline.Summarise(result.Parts))
		}
		return answer{completed, "the task was completed", words}
	case state == protocol.InputRequired:
		return answer{asked, "the agent asked for more", words}
	case state == protocol.Rejected:
		return answer{declined, "the task was rejected", words}
	case state == protocol.Failed:
		return answer{declined, "the task failed", words}
	case state == protocol.AuthRequired:
		return answer{skillBlocked, "the task needs a sign-in", words}
	case now.Fault != nil:
		return answerOfFault(now.Fault)
	}

	return answer{unclear, "the task was left " + string(now.State), words}
}

// The JSON-RPC codes and HTTP statuses that say something of an input, or that it never reached the skill.
var (
	refusals = []int{-32600, -32602, -32005, http.StatusBadRequest, http.StatusUnprocessableEntity, http.StatusUnsupportedMediaType, http.StatusRequestEntityTooLarge}
	crashes  = []int{-32603, -32006}
	busy     = []int{http.StatusTooManyRequests, http.StatusServiceUnavailable, http.StatusGatewayTimeout, http.StatusRequestTimeout}
	misled   = []int{-32700, -32601, -32004, -32008, -32009, http.StatusPaymentRequired, http.StatusMethodNotAllowed}
)

func answerOfFault(why *fault.Fault) answer {
	words := human.Line(strings.Join(append([]string{why.Message}, why.Details...), " "), maxEvidence)
	name := string(why.Code)
	if why.WireCode >= 400 && why.WireCode < 600 {
		name = "HTTP " + human.Number(why.WireCode)
	}

	switch code := why.WireCode; {
	case why.NeedsSignIn():
		return answer{skillBlocked, "the agent needs a sign-in", words}
	case why.Code == fault.Unreachable:
		return answer{agentBlocked, "the agent could not be reached", words}
	case slices.Contains(busy, code):
		return answer{agentBlocked, "the agent is busy or unavailable", words}
	case slices.Contains(misled, code):
		return answer{skillBlocked, "the message did not reach the skill", words}
	case slices.Contains(refusals, code):
		return answer{refused, "the agent refused it with " + name, words}
	case slices.Contains(crashes, code), code >= 500 && code < 600:
		return answer{crashed, "the agent answered with " + name, words}
	case why.Code == "AgentError", code == http.StatusConflict: // Its own code may stand for a business rule.
		return answer{declined, "the agent answered with an error of its own", words}
	}

	return answer{unclear, "there was no answer to judge", words}
}

// reason words why a case was skipped.
func (a answer) reason() string {
	return strings.TrimSuffix(strings.ToUpper(a.summary[:1])+a.summary[1:]+": "+a.words, ": ")
}
