package suite

import (
	"reflect"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/spec/protocol"
)

// Expectation is how a case must end. With neither a state nor an error, it must complete.
type Expectation struct {
	State protocol.State `json:"state,omitempty" yaml:"state"`
	// Error is the name or the number of the protocol error that the message must be refused with.
	Error string `json:"error,omitempty" yaml:"error"`
	// Values maps JSON pointers to the values that the result's data must have there.
	Values yamldoc.Data `json:"values,omitzero" yaml:"values"`
	// Text is what the result's text must contain.
	Text Texts `json:"text,omitempty" yaml:"text"`
	// OutputSchema requires the result to match the skill's output schema.
	OutputSchema Flag `json:"outputSchema,omitempty" yaml:"outputSchema"`
	// Within is the longest that the case may take.
	Within yamldoc.Span `json:"within,omitempty" yaml:"within"`
}

var stateSpellings = strings.NewReplacer("task_state_", "", "_", "-", " ", "-", "cancelled", "canceled")

// normalizeState accepts any usual spelling of a state, such as TASK_STATE_INPUT_REQUIRED.
func normalizeState(state protocol.State) protocol.State {
	lower := strings.ToLower(string(state))
	return protocol.State(stateSpellings.Replace(lower))
}

func (e *Expectation) validate() *flaw {
	const endStates = "completed, failed, rejected, canceled, input-required or auth-required"

	switch {
	case e.State != "" && !e.State.IsTerminal() && !e.State.IsWaiting():
		return flawAt("/state", "a task cannot end as %q; it can as %s", string(e.State), endStates)
	case e.State != "" && e.Error != "":
		return flawAt("/error", "it expects both a state and an error")
	}

	for _, member := range e.Values.Members() {
		if member.Key != "" && !strings.HasPrefix(member.Key, "/") {
			return flawAt(jsondoc.Child("/values", member.Key), "%q is not a JSON pointer, like /hotels/0/name", member.Key)
		}
	}

	return nil
}

// needsEnd reports whether the task has to be followed to its end.
func (e *Expectation) needsEnd() bool {
	rest := *e
	rest.Error = ""
	rest.Within = 0

	return !reflect.ValueOf(rest).IsZero()
}
