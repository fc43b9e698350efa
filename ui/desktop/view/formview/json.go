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

// JSONBox edits a value as JSON, with its problems underneath.
type JSONBox struct {
	*kit.Box
	schema   *schema.Schema
	Input    *kit.Input
	messages *kit.Text
	// large holds a text too long for the box, which is then only shown.
	large string
	// Problems counts what the last check found.
	Problems int
	checked  func()
	pause    loop.Timer
	checks   loop.Queue
}

// NewJSONBox makes a box. With no schema, only the syntax is checked.
func NewJSONBox(s *schema.Schema, edited, checked func()) *JSONBox {
	b := &JSONBox{schema: s, Input: kit.NewInput("{}").Lines(10, 26).Monospace(), messages: kit.Hidden(kit.NewText("", theme.Caption)), checked: checked}
	b.Box = kit.Column(6, b.Input, b.messages)
	b.Input.OnPaste = func(clipboard fyne.Clipboard) bool {
		text := clipboard.Content()
		if len(text) > kit.MaxEditable {
			b.SetText(text)
			edited()
		}
		return len(text) > kit.MaxEditable
	}

	b.Input.OnChanged = func(string) {
		b.pause.Start(CheckPause, func() { b.Check(func(*jsondoc.Value) {}) })
		edited()
	}

	return b
}

// Text returns what the box holds.
func (b *JSONBox) Text() string {
	if b.large != "" {
		return b.large
	}
	return b.Input.Text()
}

// SetText changes what the box holds, and checks it.
func (b *JSONBox) SetText(text string) {
	b.large = ""
	if len(text) <= kit.MaxEditable {
		b.Input.SetText(text)
		b.Set(b.Input, b.messages)
	} else {
		b.large = text
		b.Set(kit.Row(theme.Gap, kit.NewLabel(human.Bytes(int64(len(text)))+" is too much to edit here; it is used as it is.", theme.Caption),
			kit.NewButton(kit.SmallLink, "Clear", func() {
				b.SetText("")
				b.Input.OnChanged("")
			})), b.messages, content.Code(text))
	}

	b.Check(func(*jsondoc.Value) {})
}

// Value is nil, with no error, for an empty box.
func (b *JSONBox) Value() (*jsondoc.Value, error) { return ParseBox(b.Text()) }

// ParseBox reads a box's text.
func ParseBox(text string) (*jsondoc.Value, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	return jsondoc.Parse(strings.TrimPrefix(text, "\ufeff"))
}

// Check validates in the background, and calls back with the value, which is nil unless it parses.
func (b *JSONBox) Check(then func(*jsondoc.Value)) {
	b.pause.Stop()
	text := b.Text()
	b.checks.Add(func(context.Context) func() {
		var lines []string
		value, err := ParseBox(text)
		if err != nil {
			lines = []string{"Not valid JSON: " + err.Error()}
		} else if value != nil && b.schema != nil {
			problems, err := b.schema.Validate(value, nil)
			if err != nil {
				problems = []schema.Problem{schema.Unchecked(err)}
			}

			for _, problem := range problems {
				lines = append(lines, problem.String())
			}
		}

		return func() {
			b.Problems = len(lines)
			b.messages.SetText(strings.Join(lines[:min(len(lines), 50)], "\n"), theme.Caption.In(theme.Bad))
			b.Input.SetInvalid(b.Problems > 0)
			b.checked()
			then(value)
		}
	})
}
