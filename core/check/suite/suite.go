// Package suite is saved requests with what is expected of each, kept as YAML.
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

// Suite is some cases for one agent. Its JSON is only a step on the way to YAML.
type Suite struct {
	Name string `json:"name,omitempty" yaml:"name"`
	// Agent is whom to send them to, unless the user says otherwise.
	Agent string `json:"agent,omitempty" yaml:"agent"`
	Cases []Case `json:"cases" yaml:"cases"`
}

// Case is one task.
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
}

// Expectation is how a case must end. With neither a state nor an error, it must complete.
type Expectation struct {
	State protocol.State `json:"state,omitempty" yaml:"state"`
	// Error is the name or the number of the protocol error that it must be refused with.
	Error string `json:"error,omitempty" yaml:"error"`
	// Values holds, by JSON pointer, what the result's data must have.
	Values yamldoc.Data `json:"values,omitzero" yaml:"values"`
	// Text is what the result's text must contain.
	Text         Texts        `json:"text,omitempty" yaml:"text"`
	OutputSchema Flag         `json:"outputSchema,omitempty" yaml:"outputSchema"`
	Within       yamldoc.Span `json:"within,omitempty" yaml:"within"`
}

// Texts is a list that may be written as its one item.
type Texts []string

// UnmarshalYAML implements yaml.InterfaceUnmarshaler.
func (t *Texts) UnmarshalYAML(decode func(any) error) error {
	if one := ""; decode(&one) == nil {
		*t = Texts{one}
		return nil
	}
	return decode((*[]string)(t))
}

// Flag is true or false, also as yes or no.
type Flag bool

// UnmarshalText implements encoding.TextUnmarshaler.
func (f *Flag) UnmarshalText(text []byte) error {
	at := slices.Index([]string{"false", "true", "no", "yes"}, strings.ToLower(string(text)))
	*f = at%2 == 1
	if at < 0 {
		return fmt.Errorf("outputSchema is true or false, not %q", text)
	}
	return nil
}

// Parse reads a suite's YAML.
func Parse(data []byte) (s Suite, err error) {
	err = yamldoc.Read(data, &s)
	if err == nil && len(s.Cases) > limit.Cases {
		err = fmt.Errorf("it has more than the limit of %d cases", limit.Cases)
	}

	for i := 0; i < len(s.Cases) && err == nil; i++ {
		c := &s.Cases[i]
		c.Name = cmp.Or(strings.TrimSpace(c.Name), fmt.Sprint("Case ", i+1))
		if c.tidy() != nil {
			err = fmt.Errorf("%s: %w", human.Line(c.Name, 80), c.tidy())
		}
	}

	if err != nil {
		return s, fault.New(fault.Usage, "The suite cannot be read: %v", err)
	}

	return s, nil
}

var deliveries = []run.Delivery{"", run.Stream, run.Instant, run.Poll, run.Push}

// tidy takes a state in any of its spellings, and says what is wrong with the case.
func (c *Case) tidy() error {
	for _, m := range append([]Message{c.Message}, c.Answers...) {
		if r, err := m.request(); err != nil {
			return err
		} else if len(r.Parts) == 0 {
			return errors.New("a message has no text, data or urls")
		}
	}

	spelt := strings.NewReplacer("task_state_", "", "_", "-", " ", "-", "cancelled", "canceled").Replace(strings.ToLower(string(c.Expect.State)))
	c.Expect.State = protocol.State(spelt)
	switch {
	case spelt != "" && !c.Expect.State.Terminal() && !c.Expect.State.Waiting():
		return fmt.Errorf("a task cannot end as %q; it can as completed, failed, rejected, canceled, input-required or auth-required", spelt)
	case spelt != "" && c.Expect.Error != "":
		return errors.New("it expects both a state and an error")
	case !slices.Contains(deliveries, c.Delivery):
		return fmt.Errorf("the delivery is stream, instant, poll or push, not %q", c.Delivery)
	}

	for _, m := range c.Expect.Values.Members() {
		if m.Key != "" && m.Key[0] != '/' {
			return fmt.Errorf("%q is not a JSON pointer, like /hotels/0/name", m.Key)
		}
	}

	return nil
}

// ReadFile reads a suite from a file.
func ReadFile(path string) (Suite, error) {
	data, err := limit.YAML.ReadFile(path)
	if err != nil {
		return Suite{}, fault.New(fault.Usage, "Cannot read %s: %v", path, cmp.Or(errors.Unwrap(err), err))
	}
	return Parse(data)
}

// YAML writes the suite for Git.
func (s Suite) YAML() string {
	s.Cases = append([]Case{}, s.Cases...)
	encoded, _ := kv.Marshal(s) // All its types encode.
	return yamldoc.Write(jsondoc.MustParse(string(encoded)))
}

// Append adds a case to a suite's YAML. What is there stays as it was written, if its layout allows.
func Append(source string, blank Suite, added Case) (string, error) {
	s, err := Parse([]byte(source))
	if err != nil {
		return "", err
	}
	if strings.TrimSpace(source) == "" {
		s = blank
	}

	s.Cases = append(s.Cases, added)
	_, lines, _ := strings.Cut(Suite{Cases: []Case{added}}.YAML(), "\n")
	appended := strings.TrimRight(source, "\n") + "\n" + lines
	if again, err := Parse([]byte(appended)); err == nil && again.YAML() == s.YAML() {
		return appended, nil
	}

	return s.YAML(), nil
}
