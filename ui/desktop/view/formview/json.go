package formview

import (
	"context"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/variable"
	"a2adesk/core/spec/form"
	"a2adesk/core/spec/schema"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/code"
	"a2adesk/ui/desktop/view/code/syntax"
)

const (
	maxShownProblems = 50
	byteOrderMark    = "\ufeff"
)

// JSONBox edits a value as JSON text. It marks the problems at their lines, and lists them below.
type JSONBox struct {
	*kit.Box
	Input *code.Editor
	// ProblemCount is the number of problems that the last check found.
	ProblemCount int

	schema     *schema.Schema
	variables  *variable.Set
	onChecked  func()
	messages   *kit.Text
	checkTimer loop.Timer
	checks     loop.Queue
}

// NewJSONBox makes an empty box for an input. With a nil schema, only the syntax is checked.
func NewJSONBox(s *schema.Schema, onEdited, onChecked func()) *JSONBox {
	b := &JSONBox{
		schema:    s.ForInput(),
		onChecked: onChecked,
		messages:  kit.Hidden(kit.NewText("", theme.Caption)),
	}

	b.Input = code.NewEditor(syntax.JSON, "{}").Rows(10, 26).WithSchema(b.schema)
	b.Input.Check = nil
	b.Input.OnChanged = func(string) {
		b.checkTimer.Start(checkDelay, b.markProblems)
		onEdited()
	}

	b.Box = kit.Column(6, b.Input, b.messages)
	return b
}

// Text returns the box's text.
func (b *JSONBox) Text() string { return b.Input.Text() }

// SetText replaces the text, and checks it.
func (b *JSONBox) SetText(text string) {
	b.Input.SetText(text)
	b.markProblems()
}

// SetVariables says which variables the text may use, and checks it again.
func (b *JSONBox) SetVariables(variables *variable.Set) {
	b.variables = variables
	b.markProblems()
}

// Value parses the box's text. For a blank box it returns nil and no error.
func (b *JSONBox) Value() (*jsondoc.Value, error) { return ParseJSON(b.Text()) }

// ParseJSON parses text as a JSONBox does. For blank text it returns nil and no error.
func ParseJSON(text string) (*jsondoc.Value, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	return jsondoc.Parse(strings.TrimPrefix(text, byteOrderMark))
}

// markProblems is Check with no callback.
func (b *JSONBox) markProblems() {
	b.Check(func(*jsondoc.Value) {})
}

// Check validates the text in the background, shows its problems, and calls onDone with the value.
// The value is nil if the text does not parse.
func (b *JSONBox) Check(onDone func(*jsondoc.Value)) {
	b.checkTimer.Stop()
	text := b.Text()
	variables := b.variables

	b.checks.Add(func(context.Context) func() {
		checked := validateJSON(text, b.schema, variables)
		return func() {
			shown := checked.messages[:min(len(checked.messages), maxShownProblems)]
			b.messages.SetText(strings.Join(shown, "\n"), problemStyle)
			b.Input.ShowProblems(text, checked.marks)
			b.ProblemCount = len(checked.messages)

			b.onChecked()
			onDone(checked.value)
		}
	})
}

// checkedJSON is a text's value and its problems.
type checkedJSON struct {
	value    *jsondoc.Value
	messages []string
	marks    []code.Problem
}

// validateJSON parses text and validates it against a schema, which may be nil.
func validateJSON(text string, s *schema.Schema, variables *variable.Set) checkedJSON {
	value, err := ParseJSON(text)
	if err != nil {
		message := "Not valid JSON: " + err.Error()
		if hint := code.UnquotedVariableHint(text); hint != "" && variables != nil {
			message += "\n" + hint
		}
		return checkedJSON{messages: []string{message}, marks: code.ErrorProblems(text, err)}
	}
	if value == nil {
		return checkedJSON{}
	}

	if !strings.Contains(text, "{{") { // Large data is then not walked.
		variables = nil
	}

	problems := form.Validate(s, value, nil, variables)
	checked := checkedJSON{value: value, marks: code.FindingProblems(text, code.SchemaFindings(problems))}
	for _, problem := range problems {
		checked.messages = append(checked.messages, problem.String())
	}
	return checked
}
