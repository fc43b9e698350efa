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
)

// Suite is a list of cases for one agent. Its JSON form is only used to write the YAML.
type Suite struct {
	Name        string `json:"name,omitempty" yaml:"name"`
	Description string `json:"description,omitempty" yaml:"description"`
	// Agent is where the cases are sent, unless the user says otherwise.
	Agent string `json:"agent,omitempty" yaml:"agent"`
	Cases []Case `json:"cases" yaml:"cases"`

	origin origin
}

// Case is a saved request, or a conversation, with what is expected of it.
type Case struct {
	Name        string `json:"name,omitempty" yaml:"name"`
	Description string `json:"description,omitempty" yaml:"description"`

	// Each is the path of a CSV file. The case runs for each row, with the columns as variables.
	Each string `json:"each,omitempty" yaml:"each"`
	// Repeat is how many times the case, or each row, runs.
	Repeat *yamldoc.Whole `json:"repeat,omitzero" yaml:"repeat"`
	// PassRate is the share of the repeats that must pass or, if there are none, of the rows. The default is all.
	PassRate Rate `json:"passRate,omitzero" yaml:"passRate"`

	// Turn is the case's only turn. If it has Turns, this holds just the settings that they share.
	Turn  `yaml:",inline"`
	Turns []Turn `json:"turns,omitempty" yaml:"turns"`
}

// Turn is a message to send, and how its task must end.
type Turn struct {
	// NewContext starts another conversation. Otherwise a turn goes on from the one before.
	NewContext Flag   `json:"newContext,omitzero" yaml:"newContext"`
	Skill      string `json:"skill,omitempty" yaml:"skill"`
	Message    `yaml:",inline"`

	OutputModes   Texts `json:"outputModes,omitempty" yaml:"outputModes"`
	HistoryLength *int  `json:"historyLength,omitzero" yaml:"historyLength"`
	// Constraints are for a site agent.
	Constraints yamldoc.Data `json:"constraints,omitzero" yaml:"constraints"`
	Delivery    run.Delivery `json:"delivery,omitempty" yaml:"delivery"`

	// Answers go to the task's questions, in order.
	Answers []Message   `json:"answers,omitempty" yaml:"answers"`
	Expect  Expectation `json:"expect,omitzero" yaml:"expect"`
	// Keep makes variables for the later turns. It maps each name to a JSON pointer into the result's data, or to
	// a pattern for its text.
	Keep map[string]string `json:"keep,omitempty" yaml:"keep"`

	Composer Composer `json:"composer,omitzero" yaml:"composer"`
}

// Composer is what the window's composer held beside the message. None of it is sent.
type Composer struct {
	// Mode is the editor in use, unless that follows from the message.
	Mode string `json:"mode,omitempty" yaml:"mode"`
	// Text, Data, Fields and MediaType are those of the editor that was not in use.
	Text      string            `json:"text,omitempty" yaml:"text"`
	Data      string            `json:"data,omitempty" yaml:"data"`
	Fields    map[string]string `json:"fields,omitempty" yaml:"fields"`
	MediaType string            `json:"mediaType,omitempty" yaml:"mediaType"`
}

// AllTurns returns the case's one turn, or else its turns, each with the shared settings that it has none of.
func (c Case) AllTurns() []Turn {
	if c.Turns == nil {
		return []Turn{c.Turn}
	}

	turns := slices.Clone(c.Turns)
	for i := range turns {
		turns[i].fillFrom(c.Turn)
	}

	return turns
}

func (t *Turn) fillFrom(shared Turn) {
	t.Skill = cmp.Or(t.Skill, shared.Skill)
	t.Delivery = cmp.Or(t.Delivery, shared.Delivery)
	t.Metadata = cmp.Or(t.Metadata, shared.Metadata)
	t.RequestMetadata = cmp.Or(t.RequestMetadata, shared.RequestMetadata)
	t.Constraints = cmp.Or(t.Constraints, shared.Constraints)
	t.HistoryLength = cmp.Or(t.HistoryLength, shared.HistoryLength)

	if t.Extensions == nil {
		t.Extensions = shared.Extensions
	}
	if t.OutputModes == nil {
		t.OutputModes = shared.OutputModes
	}
}

// Value returns the case as JSON, for editing a file with yamldoc.
func (c Case) Value() *jsondoc.Value { return valueOf(c) }

func valueOf[T Suite | Case](part T) *jsondoc.Value {
	encoded, _ := kv.Marshal(part) // All its types encode.
	return jsondoc.MustParse(string(encoded))
}

// ReadFile reads a suite from a file.
func ReadFile(path string) (Suite, error) {
	data, err := limit.YAML.ReadFile(path)
	if err != nil {
		cause := cmp.Or(errors.Unwrap(err), err) // The outer error repeats the path.
		return Suite{}, fault.New(fault.Usage, "Cannot read %s: %v", path, cause)
	}

	s := Suite{origin: origin{path: path}}
	if err := s.decode(data); err != nil {
		return s, fault.New(fault.Usage, "%s cannot be read: %v", path, err).WithCause(err)
	}

	return s, nil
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
	path := s.origin.path
	if err := yamldoc.Read(data, s); err != nil {
		return err
	}

	s.origin = origin{path: path, source: string(data)}
	if len(s.Cases) > limit.Cases {
		reason := fmt.Sprintf("it has more than the limit of %d cases", limit.Cases)
		return yamldoc.ErrorAt(string(data), jsondoc.Item("/cases", limit.Cases), reason)
	}

	for i := range s.Cases {
		c := &s.Cases[i]
		c.Name = cmp.Or(strings.TrimSpace(c.Name), fmt.Sprint("Case ", i+1))

		c.Expect.normalize()
		for j := range c.Turns {
			c.Turns[j].Expect.normalize()
		}

		if found := c.validate(); found != nil {
			pointer := jsondoc.Item("/cases", i) + found.pointer
			return yamldoc.ErrorAt(string(data), pointer, human.Line(c.Name, 80)+": "+found.reason)
		}
	}

	return nil
}

// YAML returns the suite in a form that suits version control.
func (s Suite) YAML() string {
	if s.Cases == nil {
		s.Cases = []Case{} // An empty list, not null.
	}

	return yamldoc.Write(valueOf(s))
}
