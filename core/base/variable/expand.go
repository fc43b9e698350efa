package variable

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
)

// Expander puts a set's values into any number of texts and values. It keeps its first error, after which its
// results mean nothing. A value that it has put in is not looked at again, unless its variable is a template.
type Expander struct {
	set     *Set
	err     error
	secrets []string

	// resolved holds the variables that have been used, with their own variables put in and their secrets read.
	resolved map[string]Variable
	// open names the templates that are being expanded, outermost first.
	open []string
	// addedBytes is limited, because a few templates that use each other can expand to gigabytes.
	addedBytes int
}

// Expander starts an expansion. That of a nil set changes nothing.
func (s *Set) Expander() *Expander {
	return &Expander{set: s, resolved: map[string]Variable{}}
}

// Text expands one text.
func (s *Set) Text(text string) (string, error) {
	e := s.Expander()
	expanded := e.Text(text)

	return expanded, e.Err()
}

// Err returns the first error.
func (e *Expander) Err() error { return e.err }

// Secrets returns the values of the secrets that have been put in.
func (e *Expander) Secrets() []string { return e.secrets }

// Text expands plain text.
func (e *Expander) Text(text string) string {
	return e.QuotedText(text, func(value string) string { return value })
}

// QuotedText expands a text in a language of its own, such as a pattern. Quote makes a value plain text there.
func (e *Expander) QuotedText(text string, quote func(value string) string) string {
	if e.set == nil {
		return text
	}

	matches := findMatches(text)
	if matches == nil {
		return text
	}

	var expanded strings.Builder
	copied := 0
	for _, m := range matches {
		expanded.WriteString(text[copied : m.Start-m.backslashes+m.backslashes/2])
		copied = m.End

		if m.isEscaped() {
			expanded.WriteString(text[m.Start:m.End])
		} else {
			expanded.WriteString(quote(e.use(m.Name).Text))
		}
	}
	expanded.WriteString(text[copied:])

	return expanded.String()
}

// Value expands each string in a value, but not its keys. A string that is only a variable takes that one's type.
func (e *Expander) Value(value *jsondoc.Value) *jsondoc.Value {
	if e.set == nil {
		return value
	}
	if value.Kind() != jsondoc.String {
		return value.MapChildren(func(_ string, child *jsondoc.Value) *jsondoc.Value { return e.Value(child) })
	}

	if name := Alone(value.Str()); name != "" {
		v := e.use(name)
		return cmp.Or(v.Value, jsondoc.NewString(v.Text))
	}

	expanded := e.Text(value.Str())
	if expanded == value.Str() {
		return value
	}

	return jsondoc.NewString(expanded)
}

// JSON expands the value that some valid JSON holds. If that uses no variable, the text stays as it was written.
func (e *Expander) JSON(text string) string {
	if e.set == nil || !strings.Contains(text, "{{") {
		return text
	}

	value, err := jsondoc.Parse(text)
	if err != nil {
		e.fail(err)
		return text
	}

	expanded := e.Value(value)
	if expanded == value {
		return text
	}

	return expanded.String()
}

// use returns a variable that is ready to be put in, or a zero one after an error.
func (e *Expander) use(name string) Variable {
	v, isResolved := e.resolved[name]
	if !isResolved && e.err == nil {
		v = e.resolve(name)
		e.resolved[name] = v
	}

	e.addedBytes += len(v.Text)
	if err := limit.Variables.Check(e.addedBytes); err != nil {
		e.fail(fault.New(fault.Usage, "With {{%s}}, the values are %v", name, err))
	}
	if e.err != nil {
		return Variable{}
	}

	return v
}

func (e *Expander) resolve(name string) Variable {
	v, err := e.set.Lookup(name)

	switch {
	case err != nil:
		e.fail(err)

	case v.IsSecret():
		v.Text, err = v.ReadSecret()
		e.fail(err)
		e.secrets = append(e.secrets, v.Text)

	case slices.Contains(e.open, name):
		e.fail(fault.New(fault.Usage, "{{%s}} is defined in terms of itself", name))

	case v.IsTemplate:
		e.open = append(e.open, name)
		v.Value = e.Value(cmp.Or(v.Value, jsondoc.NewString(v.Text)))
		v.Text = v.Value.Text()
		e.open = e.open[:len(e.open)-1]
	}

	return v
}

func (e *Expander) fail(err error) { e.err = cmp.Or(e.err, err) }
