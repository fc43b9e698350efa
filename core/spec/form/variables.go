package form

import (
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/variable"
	"a2adesk/core/spec/schema"
)

// Validate checks a value as it would be sent, with its variables put in. The set may be nil. An unknown variable is
// a problem. No secret is read, so a string that has one is not checked.
func Validate(
	s *schema.Schema, value *jsondoc.Value, picks schema.ChosenVariants, variables *variable.Set,
) []schema.Problem {
	p := preview{variables: variables.Preview()}
	if variables != nil {
		value = p.expand(EscapeSchemaTexts(s, value), "")
	}
	if s == nil {
		return p.problems
	}

	problems, err := s.Validate(value, picks)
	if err != nil {
		problems = []schema.Problem{schema.UncheckedProblem(err)}
	}

	isUnchecked := func(problem schema.Problem) bool { return p.unchecked[problem.Pointer] }
	return append(p.problems, slices.DeleteFunc(problems, isUnchecked)...)
}

// EscapeSchemaTexts escapes the strings of a value that its schema also has, as a default or a choice. They are the
// agent's words, which could otherwise name a secret. The schema may be nil.
func EscapeSchemaTexts(s *schema.Schema, value *jsondoc.Value) *jsondoc.Value {
	if s == nil {
		return value
	}

	isOfSchema := map[string]bool{}
	variable.MapStrings(s.Root().Value, func(text string) string {
		if strings.Contains(text, "{{") {
			isOfSchema[text] = true
		}
		return text
	})

	if len(isOfSchema) == 0 {
		return value
	}

	return variable.MapStrings(value, func(text string) string {
		if isOfSchema[text] {
			return variable.Escape(text)
		}
		return text
	})
}

// preview puts variables into a value, and notes where it could not.
type preview struct {
	variables *variable.Set
	problems  []schema.Problem
	unchecked map[string]bool
}

func (p *preview) expand(value *jsondoc.Value, pointer string) *jsondoc.Value {
	if value.Kind() != jsondoc.String {
		return value.MapChildren(func(key string, child *jsondoc.Value) *jsondoc.Value {
			return p.expand(child, jsondoc.Child(pointer, key))
		})
	}
	if !strings.Contains(value.Str(), "{{") {
		return value
	}

	expander := p.variables.Expander()
	expanded := expander.Value(value)
	if expander.Err() == nil && expander.Secrets() == nil {
		return expanded
	}

	if failure := fault.From(expander.Err()); failure != nil {
		p.problems = append(p.problems, schema.Problem{Pointer: pointer, Message: failure.Message})
	}
	if p.unchecked == nil {
		p.unchecked = map[string]bool{}
	}
	p.unchecked[pointer] = true

	return value
}

// SetVariables says which variables the form's values may use. With nil, {{name}} is plain text.
func (f *Form) SetVariables(variables *variable.Set) {
	f.variables = variables
	f.resetBudget()
	f.Root.reapplyConditions()
}

// reapplyConditions is for when a variable that a condition tests may have changed.
func (f *Field) reapplyConditions() {
	for _, child := range f.Children {
		child.reapplyConditions()
	}

	if f.Kind == Object && f.Shape.Conditional() {
		f.applyConditions()
	}
}

// Variables returns those that the form's values may use.
func (f *Form) Variables() *variable.Set { return f.variables }

// asSent returns a value with those variables put in that can be, for conditions and alternatives to be tested on.
func (f *Form) asSent(value *jsondoc.Value) *jsondoc.Value {
	if f.variables == nil {
		return value
	}

	p := preview{variables: f.variables.Preview()}
	return p.expand(value, "")
}

// usesVariable reports whether some text must be kept as it was typed, until it is sent.
func (f *Form) usesVariable(text string) bool { return f.variables != nil && variable.IsUsedIn(text) }

// VariableName returns the variable that stands for the whole value of a field with no text box, or "".
func (f *Field) VariableName() string {
	isChoice := slices.ContainsFunc(f.Choices, func(c schema.Choice) bool { return jsondoc.Equal(c.Value, f.value) })
	if f.form.variables == nil || f.Kind.hasTextBox() || isChoice {
		return ""
	}

	return variable.Alone(f.value.Str())
}

// UseVariable makes a variable stand for the field's whole value.
func (f *Field) UseVariable(name string) {
	if f.Kind.hasTextBox() {
		f.SetText("{{" + name + "}}")
		return
	}

	f.Set(jsondoc.NewString("{{" + name + "}}"))
}
