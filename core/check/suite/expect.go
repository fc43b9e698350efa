package suite

import (
	"reflect"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/base/variable"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/spec/protocol"
)

// Expectation is how a turn must end. With neither a state nor an error, it must complete.
type Expectation struct {
	Outcome `yaml:",inline"`
	// AnyOf has outcomes of which at least one must hold too.
	AnyOf []Alternative `json:"anyOf,omitzero" yaml:"anyOf"`
	// Within is the longest that the turn may take.
	Within yamldoc.Span `json:"within,omitempty" yaml:"within"`
}

// Outcome is what a task must come to. All that is set must hold.
type Outcome struct {
	State protocol.State `json:"state,omitempty" yaml:"state"`
	// Error is the name or the number of the protocol error that the message must be refused with.
	Error string `json:"error,omitempty" yaml:"error"`

	// Values maps JSON pointers to the values that the result's data must have there.
	Values yamldoc.Data `json:"values,omitzero" yaml:"values"`
	// Ranges maps JSON pointers to the bounds of the numbers there.
	Ranges map[string]Range `json:"ranges,omitzero" yaml:"ranges"`

	// Text is what the answer must contain, and NotText is what it must not.
	Text    Texts `json:"text,omitzero" yaml:"text"`
	NotText Texts `json:"notText,omitzero" yaml:"notText"`
	// Matches and NotMatches are the same for regular expressions.
	Matches    Texts `json:"matches,omitzero" yaml:"matches"`
	NotMatches Texts `json:"notMatches,omitzero" yaml:"notMatches"`

	// Schema is a JSON Schema that the result's last data must match, or the path of one.
	Schema yamldoc.Value `json:"schema,omitzero" yaml:"schema"`
	// OutputSchema requires the result to match the skill's output schema.
	OutputSchema Flag           `json:"outputSchema,omitempty" yaml:"outputSchema"`
	Files        []ExpectedFile `json:"files,omitzero" yaml:"files"`

	// Tools must each be called in the turn. If the list is empty but not nil, none may be.
	Tools    ExpectedTools `json:"tools,omitzero" yaml:"tools"`
	NotTools Texts         `json:"notTools,omitzero" yaml:"notTools"`

	// Tokens bounds all that the turn's model calls used. The other two bound a share of that.
	Tokens       *Range `json:"tokens,omitzero" yaml:"tokens"`
	InputTokens  *Range `json:"inputTokens,omitzero" yaml:"inputTokens"`
	OutputTokens *Range `json:"outputTokens,omitzero" yaml:"outputTokens"`
}

// Range bounds a number. Each bound is allowed itself, and is a number or a variable.
type Range struct {
	Min yamldoc.Value `json:"min,omitzero" yaml:"min"`
	Max yamldoc.Value `json:"max,omitzero" yaml:"max"`
}

// ExpectedFile describes a file, or a link to one, that the result must have.
type ExpectedFile struct {
	// Name and MediaType may have a * for any text.
	Name      string `json:"name,omitempty" yaml:"name"`
	MediaType string `json:"mediaType,omitempty" yaml:"mediaType"`
	Bytes     *Range `json:"bytes,omitzero" yaml:"bytes"`
	// SameAs is the path of a file with the same content.
	SameAs string `json:"sameAs,omitempty" yaml:"sameAs"`
}

// Alternative is one of several outcomes. A plain text stands for an outcome with that text.
type Alternative struct {
	Outcome `yaml:",inline"`
}

// UnmarshalYAML implements yaml.InterfaceUnmarshaler.
func (a *Alternative) UnmarshalYAML(decode func(any) error) error {
	var text string
	if err := decode(&text); err == nil {
		a.Text = Texts{text}
		return nil
	}

	return decode(&a.Outcome)
}

// MarshalJSON implements json.Marshaler, so that a plain text is written as one again.
func (a Alternative) MarshalJSON() ([]byte, error) {
	if len(a.Text) == 1 && reflect.DeepEqual(a.Outcome, Outcome{Text: a.Text}) {
		return kv.Marshal(a.Text[0])
	}

	return kv.Marshal(a.Outcome)
}

// JSONSchema implements yamldoc.Shaper.
func (*Alternative) JSONSchema(object *jsondoc.Value) *jsondoc.Value { return yamldoc.OrText(object) }

// ExpectedTools is a list of tools. A list of one may be written as a plain name.
type ExpectedTools []ExpectedTool

// UnmarshalYAML implements yaml.InterfaceUnmarshaler.
func (t *ExpectedTools) UnmarshalYAML(decode func(any) error) error {
	var name string
	if err := decode(&name); err == nil {
		*t = ExpectedTools{{Name: name}}
		return nil
	}

	return decode((*[]ExpectedTool)(t))
}

// JSONSchema implements yamldoc.Shaper.
func (*ExpectedTools) JSONSchema(list *jsondoc.Value) *jsondoc.Value { return yamldoc.OrText(list) }

// ExpectedTool is a call that the model must make. A plain name stands for a call with any arguments.
type ExpectedTool struct {
	Name string `json:"name" yaml:"name"`
	// Arguments are those that the call must have, among any others.
	Arguments yamldoc.Data `json:"arguments,omitzero" yaml:"arguments"`
}

// toolFields is an ExpectedTool without its methods.
type toolFields ExpectedTool

// UnmarshalYAML implements yaml.InterfaceUnmarshaler.
func (t *ExpectedTool) UnmarshalYAML(decode func(any) error) error {
	if err := decode(&t.Name); err == nil {
		return nil
	}

	return decode((*toolFields)(t))
}

// MarshalJSON implements json.Marshaler, so that a plain name is written as one again.
func (t ExpectedTool) MarshalJSON() ([]byte, error) {
	if t.Arguments.IsZero() {
		return kv.Marshal(t.Name)
	}

	return kv.Marshal(toolFields(t))
}

// JSONSchema implements yamldoc.Shaper.
func (*ExpectedTool) JSONSchema(object *jsondoc.Value) *jsondoc.Value { return yamldoc.OrText(object) }

var stateSpellings = strings.NewReplacer("task_state_", "", "_", "-", " ", "-", "cancelled", "canceled")

// normalizeState accepts any usual spelling of a state, such as TASK_STATE_INPUT_REQUIRED.
func normalizeState(state protocol.State) protocol.State {
	if variable.IsUsedIn(string(state)) {
		return state
	}

	lower := strings.ToLower(string(state))
	return protocol.State(stateSpellings.Replace(lower))
}

func (e *Expectation) normalize() {
	e.State = normalizeState(e.State)
	for i := range e.AnyOf {
		e.AnyOf[i].State = normalizeState(e.AnyOf[i].State)
	}
}

// hasEnd reports whether the outcome says how the task must end.
func (o *Outcome) hasEnd() bool { return o.State != "" || o.Error != "" }

// needsEnd reports whether the task has to be followed to its end.
func (e *Expectation) needsEnd() bool {
	rest := e.Outcome
	rest.Error = ""

	return e.AnyOf != nil || !reflect.ValueOf(rest).IsZero()
}

// leavesEndOpen reports whether it is for the alternatives to say how the task must end.
func (e *Expectation) leavesEndOpen() bool {
	return slices.ContainsFunc(e.AnyOf, func(a Alternative) bool { return a.hasEnd() })
}
