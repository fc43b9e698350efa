package variable

import (
	"maps"
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// Variable is what a name stands for.
type Variable struct {
	Name string
	// Text is the value inside other text. It is empty for a secret.
	Text string
	// Value takes the place of a string that is only this variable. If it is nil, that is the text as a string.
	Value *jsondoc.Value
	// IsTemplate is set if the value may itself use variables.
	IsTemplate bool
	// Source says where the value comes from, such as an environment's name.
	Source string
	// ReadSecret is set for a secret. It may open the keychain, and it refuses if the secret may not be sent.
	ReadSecret func() (string, error)
}

// IsSecret reports whether the value must never be shown or stored.
func (v Variable) IsSecret() bool { return v.ReadSecret != nil }

// FromText returns a variable whose value was typed, as on the command line or in a spreadsheet.
// If the text is JSON, such as 3 or true, it has that type. 007 is not JSON, and stays a string.
func FromText(name, text, source string) Variable {
	value, _ := jsondoc.Parse(text)
	return Variable{Name: name, Text: text, Value: value, Source: source}
}

// Set is some variables. It never changes. With a nil set, {{name}} is plain text.
type Set struct {
	byName map[string]Variable
	// explainUnknown may be nil.
	explainUnknown func(name string) *fault.Fault
}

// NewSet returns a set with no variables. It differs from nil in that {{name}} is an error.
// ExplainUnknown gives that error, or nil for the usual one. It may itself be nil.
func NewSet(explainUnknown func(name string) *fault.Fault) *Set {
	return &Set{explainUnknown: explainUnknown}
}

// With returns a set that also has some variables, each in place of any with its name. It is never nil.
func (s *Set) With(variables ...Variable) *Set {
	extended := &Set{byName: map[string]Variable{}}
	if s != nil {
		maps.Copy(extended.byName, s.byName)
		extended.explainUnknown = s.explainUnknown
	}

	for _, v := range variables {
		extended.byName[v.Name] = v
	}

	return extended
}

// Lookup returns the variable with a name, or an error that says what to do about its absence.
func (s *Set) Lookup(name string) (Variable, error) {
	if s == nil {
		s = NewSet(nil)
	}
	if v, isKnown := s.byName[name]; isKnown {
		return v, nil
	}

	if s.explainUnknown != nil {
		if explained := s.explainUnknown(name); explained != nil {
			return Variable{}, explained.WithCause(&Unknown{Name: name})
		}
	}

	hint := `Give it a value, or write \{{` + name + `}} to send that text.`
	if closest := human.ClosestWord(name, s.Names()); closest != "" {
		hint = "Did you mean {{" + closest + "}}?"
	}

	unknown := fault.New(fault.Usage, "There is no variable {{%s}}", name)
	return Variable{}, unknown.WithHint(hint).WithCause(&Unknown{Name: name})
}

// Unknown is the cause of the fault for a name that no variable has.
type Unknown struct{ Name string }

func (u *Unknown) Error() string { return "there is no variable " + u.Name }

// Names returns the variables' names in order.
func (s *Set) Names() []string {
	if s == nil {
		return nil
	}

	return slices.Sorted(maps.Keys(s.byName))
}
