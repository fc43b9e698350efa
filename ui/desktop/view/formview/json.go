package formview

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/content"
)

const (
	maxShownProblems = 50
	byteOrderMark    = "\ufeff"
)

// JSONBox edits a value as JSON text, and lists its problems below.
type JSONBox struct {
	*kit.Box
	Input *kit.Input
	// ProblemCount is the number of problems that the last check found.
	ProblemCount int

	schema    *schema.Schema
	onEdited  func()
	onChecked func()
	messages  *kit.Text
	// readOnlyText holds a text that is too long for the input. It is shown, but cannot be edited.
	readOnlyText string
	checkTimer   loop.Timer
	checks       loop.Queue
}

// NewJSONBox makes an empty box for an input. With a nil schema, only the syntax is checked.
func NewJSONBox(s *schema.Schema, onEdited, onChecked func()) *JSONBox {
	b := &JSONBox{
		Input:     kit.NewInput("{}").MultiLine(10, 26).Monospace(),
		schema:    s.ForInput(),
		onEdited:  onEdited,
		onChecked: onChecked,
		messages:  kit.Hidden(kit.NewText("", theme.Caption)),
	}
	b.Box = kit.Column(6, b.Input, b.messages)

	b.Input.OnPaste = b.handleLargePaste
	b.Input.OnChanged = func(string) {
		b.checkTimer.Start(checkDelay, b.markProblems)
		b.onEdited()
	}

	return b
}

// handleLargePaste takes over a paste that is too long for the input, and reports whether it did.
func (b *JSONBox) handleLargePaste(clipboard fyne.Clipboard) bool {
	text := clipboard.Content()
	if len(text) <= kit.MaxEditableBytes {
		return false
	}

	b.SetText(text)
	b.onEdited()
	return true
}

// Text returns the box's text.
func (b *JSONBox) Text() string {
	if b.readOnlyText != "" {
		return b.readOnlyText
	}
	return b.Input.Text()
}

// SetText replaces the text, and checks it.
func (b *JSONBox) SetText(text string) {
	if len(text) <= kit.MaxEditableBytes {
		b.readOnlyText = ""
		b.Input.SetText(text)
		b.Set(b.Input, b.messages)
	} else {
		b.readOnlyText = text
		b.Set(b.newTooLongNotice(len(text)), b.messages, content.Code(text))
	}

	b.markProblems()
}

func (b *JSONBox) newTooLongNotice(size int) kit.View {
	message := human.Bytes(int64(size)) + " is too much to edit here; it is used as it is."
	clearButton := kit.NewButton(kit.SmallLink, "Clear", func() {
		b.SetText("")
		b.Input.OnChanged("")
	})

	return kit.Row(theme.Spacing, kit.NewLabel(message, theme.Caption), clearButton)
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

	b.checks.Add(func(context.Context) func() {
		value, problems := validateJSON(text, b.schema)
		return func() {
			b.showProblems(problems)
			b.onChecked()
			onDone(value)
		}
	})
}

func (b *JSONBox) showProblems(problems []string) {
	shown := problems[:min(len(problems), maxShownProblems)]

	b.ProblemCount = len(problems)
	b.messages.SetText(strings.Join(shown, "\n"), problemStyle)
	b.Input.SetInvalid(len(problems) > 0)
}

// validateJSON parses text and validates it against a schema, which may be nil. It returns a message
// for each problem.
func validateJSON(text string, s *schema.Schema) (value *jsondoc.Value, messages []string) {
	value, err := ParseJSON(text)
	if err != nil {
		return value, []string{"Not valid JSON: " + err.Error()}
	}
	if value == nil || s == nil {
		return value, nil
	}

	problems, err := s.Validate(value, nil)
	if err != nil {
		problems = []schema.Problem{schema.UncheckedProblem(err)}
	}

	for _, problem := range problems {
		messages = append(messages, problem.String())
	}
	return value, messages
}
