// Package suite reads, writes and runs suites: saved requests with what is expected of each, kept as YAML.
package suite

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/run"
	"a2adesk/core/spec/protocol"
)

// Suite is a list of cases for one agent. Its JSON form is only used to write the YAML.
type Suite struct {
	Name string `json:"name,omitempty" yaml:"name"`
	// Agent is where the cases are sent, unless the user says otherwise.
	Agent string `json:"agent,omitempty" yaml:"agent"`
	Cases []Case `json:"cases" yaml:"cases"`
}

// Case is a message to send, and how its task must end.
type Case struct {
	Name    string `json:"name" yaml:"name"`
	Skill   string `json:"skill,omitempty" yaml:"skill"`
	Message `yaml:",inline"`
	// Answers go to the task's questions, in order.
	Answers  []Message    `json:"answers,omitempty" yaml:"answers"`
	Delivery run.Delivery `json:"delivery,omitempty" yaml:"delivery"`
	Expect   Expectation  `json:"expect" yaml:"expect"`
}

// Message is what is sent. It is not checked against the skill's schema, since a case may be meant to break that.
type Message struct {
	Text     string        `json:"text,omitempty" yaml:"text"`
	Data     yamldoc.Value `json:"data,omitzero" yaml:"data"`
	URLs     Texts         `json:"urls,omitempty" yaml:"urls"`
	Metadata yamldoc.Data  `json:"metadata,omitzero" yaml:"metadata"`
	// Approve is set for an answer that approves or rejects the tool calls that the task asks about.
	Approve *Flag `json:"approve,omitempty" yaml:"approve"`
	// RequestMetadata goes beside the message. An answer that has none carries that of the message before it.
	RequestMetadata yamldoc.Data `json:"requestMetadata,omitzero" yaml:"requestMetadata"`
	PartMetadata    PartMetadata `json:"partMetadata,omitzero" yaml:"partMetadata"`
}

// PartMetadata has the metadata of a message's parts, under the keys of those parts.
type PartMetadata struct {
	Text yamldoc.Data   `json:"text,omitzero" yaml:"text"`
	Data yamldoc.Data   `json:"data,omitzero" yaml:"data"`
	URLs []yamldoc.Data `json:"urls,omitempty" yaml:"urls"`
}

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

// Texts is a list of strings. A list of one may be written as a plain string.
type Texts []string

// UnmarshalYAML implements yaml.InterfaceUnmarshaler.
func (t *Texts) UnmarshalYAML(decode func(any) error) error {
	var single string
	if err := decode(&single); err == nil {
		*t = Texts{single}
		return nil
	}

	return decode((*[]string)(t))
}

// Flag is a bool that may also be written as yes or no.
type Flag bool

// UnmarshalText implements encoding.TextUnmarshaler.
func (f *Flag) UnmarshalText(text []byte) error {
	switch strings.ToLower(string(text)) {
	case "true", "yes":
		*f = true
	case "false", "no":
		*f = false
	default:
		return fmt.Errorf("it is true or false, not %q", text)
	}

	return nil
}

// ReadFile reads a suite from a file.
func ReadFile(path string) (Suite, error) {
	data, err := limit.YAML.ReadFile(path)
	if err != nil {
		cause := cmp.Or(errors.Unwrap(err), err) // The outer error repeats the path.
		return Suite{}, fault.New(fault.Usage, "Cannot read %s: %v", path, cause)
	}

	return Parse(data)
}

// Parse reads a suite's YAML.
func Parse(data []byte) (Suite, error) {
	var s Suite
	if err := s.decode(data); err != nil {
		return s, fault.New(fault.Usage, "The suite cannot be read: %v", err).WithCause(err)
	}

	return s, nil
}

func (s *Suite) decode(data []byte) error {
	if err := yamldoc.Read(data, s); err != nil {
		return err
	}
	if len(s.Cases) > limit.Cases {
		return fmt.Errorf("it has more than the limit of %d cases", limit.Cases)
	}

	for i := range s.Cases {
		c := &s.Cases[i]
		c.Name = strings.TrimSpace(c.Name)
		if c.Name == "" {
			c.Name = fmt.Sprint("Case ", i+1)
		}
		c.Expect.State = normalizeState(c.Expect.State)

		if err := c.validate(); err != nil {
			return fmt.Errorf("%s: %w", human.Line(c.Name, 80), err)
		}
	}

	return nil
}

var stateSpellings = strings.NewReplacer("task_state_", "", "_", "-", " ", "-", "cancelled", "canceled")

// normalizeState accepts any usual spelling of a state, such as TASK_STATE_INPUT_REQUIRED.
func normalizeState(state protocol.State) protocol.State {
	lower := strings.ToLower(string(state))
	return protocol.State(stateSpellings.Replace(lower))
}

var allowedDeliveries = []run.Delivery{"", run.Stream, run.Instant, run.Poll, run.Push}

func (c *Case) validate() error {
	messages := append([]Message{c.Message}, c.Answers...)
	for _, message := range messages {
		r, err := message.toRequest()
		if err != nil {
			return err
		}
		if len(r.Parts) == 0 && message.Approve == nil {
			return errors.New("a message has no text, data or urls")
		}
	}

	if c.Approve != nil {
		return errors.New("approve belongs in one of its answers")
	}

	const endStates = "completed, failed, rejected, canceled, input-required or auth-required"
	state := c.Expect.State

	switch {
	case state != "" && !state.IsTerminal() && !state.IsWaiting():
		return fmt.Errorf("a task cannot end as %q; it can as %s", string(state), endStates)
	case state != "" && c.Expect.Error != "":
		return errors.New("it expects both a state and an error")
	case !slices.Contains(allowedDeliveries, c.Delivery):
		return fmt.Errorf("the delivery is stream, instant, poll or push, not %q", c.Delivery)
	}

	for _, member := range c.Expect.Values.Members() {
		if member.Key != "" && !strings.HasPrefix(member.Key, "/") {
			return fmt.Errorf("%q is not a JSON pointer, like /hotels/0/name", member.Key)
		}
	}

	return nil
}

// YAML returns the suite in a form that suits version control.
func (s Suite) YAML() string {
	if s.Cases == nil {
		s.Cases = []Case{} // An empty list, not null.
	}

	encoded, _ := kv.Marshal(s) // All its types encode.
	return yamldoc.Write(jsondoc.MustParse(string(encoded)))
}

// AppendCase adds a case to a suite's YAML, or to the blank suite if the source is empty. The existing text
// stays as it was written if its layout allows, and is otherwise written afresh.
func AppendCase(source string, blank Suite, added Case) (string, error) {
	s, err := Parse([]byte(source))
	if err != nil {
		return "", err
	}
	if strings.TrimSpace(source) == "" {
		s = blank
	}

	s.Cases = append(s.Cases, added)
	rewritten := s.YAML()

	// Try adding the case's lines, without their "cases:" heading, and see whether that means the same.
	addedAlone := Suite{Cases: []Case{added}}
	_, caseLines, _ := strings.Cut(addedAlone.YAML(), "\n")
	appended := strings.TrimRight(source, "\n") + "\n" + caseLines

	reparsed, err := Parse([]byte(appended))
	if err == nil && reparsed.YAML() == rewritten {
		return appended, nil
	}

	return rewritten, nil
}
