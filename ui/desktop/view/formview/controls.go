package formview

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/typed"
	"a2adesk/core/spec/form"
	"a2adesk/core/spec/schema"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/code"
	"a2adesk/ui/desktop/view/code/syntax"
)

// newControl makes the control for the field's kind, and sets e.syncControl to update it.
func (e *editor) newControl() kit.View {
	switch e.field.Kind {
	case form.Boolean:
		return e.newBooleanControl()
	case form.Choice:
		return e.newChoiceControl()
	case form.MultiChoice:
		return e.newMultiChoiceControl()
	case form.File:
		return e.newFileControl()
	case form.Object:
		return e.newObjectControl()
	case form.List:
		return e.newListControl()
	case form.Union:
		return e.newUnionControl()
	case form.RawJSON:
		return e.newJSONControl()
	default:
		return e.newTextControl()
	}
}

func (e *editor) newTextControl() kit.View {
	f := e.field
	input := kit.NewInput("")
	input.OnChanged = func(text string) { e.setText(text) }
	input.OnSubmitted = func() { e.form.OnSubmit() }

	hint := formatHint(f.Shape.Format())
	switch {
	case f.Kind == form.LongText:
		input.MultiLine(3, 12)
	case f.Shape.Secret():
		input.Secret()
		hint = "Never stored, so type it each time"
	case strings.HasPrefix(f.Shape.Format(), "date"):
		calendar := kit.NewIconButton(kit.IconCalendar, "Pick "+f.Label(), func() { e.pickDate(input) })
		input.WithTrailing(calendar.WithoutTabStop())
	}

	leaveOut := e.newLeaveOutButton()
	input.WithTrailing(leaveOut)

	e.syncControl = func(invalid bool) {
		input.SetText(f.Text())
		input.SetPlaceholder(placeholder(f, hint))
		input.SetInvalid(invalid)
		leaveOut.SetShown(canLeaveOut(f))
	}

	return input
}

func (e *editor) newJSONControl() kit.View {
	f := e.field
	input := code.NewEditor(syntax.JSON, "").Rows(1, 12)
	input.OnChanged = e.setText
	leaveOut := e.newLeaveOutButton()

	e.syncControl = func(invalid bool) {
		input.SetText(f.Text())
		input.SetPlaceholder(placeholder(f, "JSON"))
		input.SetInvalid(invalid)
		leaveOut.SetShown(canLeaveOut(f))
	}

	return kit.Row(2, kit.Grow(input), leaveOut)
}

func (e *editor) newLeaveOutButton() kit.View {
	button := kit.NewIconButton(kit.IconClose, "Leave out "+e.field.Label(), func() { e.setValue(nil) })
	return kit.Hidden(button.WithoutTabStop())
}

func canLeaveOut(f *form.Field) bool { return f.Value() != nil && (!f.Required || f.IsNull()) }

func (e *editor) setText(text string) {
	e.edit(func() { e.field.SetText(text) })
}

// formatHint returns a pattern or an example for a string format.
func formatHint(format string) string {
	switch format {
	case "date":
		return "YYYY-MM-DD"
	case "date-time":
		return "YYYY-MM-DD hh:mm"
	case "time":
		return "hh:mm"
	default:
		return schema.FormatExample(format)
	}
}

// pickDate shows a calendar below the input. A date-time keeps its time of day, if it has one.
func (e *editor) pickDate(input *kit.Input) {
	current := e.field.Value().Str()
	local, err := typed.NormalizeDateTime(e.field.Text(), time.Local)
	if err == nil && strings.HasSuffix(current, "Z") { // It may have been converted to UTC, where it is another day.
		current = local
	}

	dateLength := min(len(current), len(time.DateOnly))

	timeOfDay := " 09:00"
	day, err := typed.ParseDate(current[:dateLength])
	if err != nil {
		day = time.Now()
	} else if len(current) > dateLength {
		timeOfDay = current[dateLength:]
	}

	kit.ShowCalendar(input, day, func(picked time.Time) {
		text := picked.Format(time.DateOnly)
		if e.field.Shape.Format() == "date-time" {
			text += timeOfDay
		}
		e.setText(text)
	})
}

func (e *editor) newFileControl() kit.View {
	f := e.field
	description := kit.NewLabel("", theme.MutedBody)
	status := kit.Column(0)
	namePrefix := "" // Only known for a file that was picked here.

	load := func(path string) {
		loop.Go(func(context.Context) func() {
			data, err := limit.Attachment.ReadFile(path)
			return func() {
				status.Set(kit.ErrorNotice(err))
				if err == nil {
					namePrefix = filepath.Base(path) + " · "
					e.edit(func() { f.SetFile(data) })
				}
			}
		})
	}

	e.syncControl = func(bool) {
		encoded := f.Value().Str()
		if encoded == "" {
			description.SetText(placeholder(f, "No file"))
			return
		}

		size := len(strings.TrimRight(encoded, "=")) * 3 / 4
		description.SetText(namePrefix + human.Bytes(int64(size)) + ", sent as base64")
	}

	choose := kit.NewButton(kit.Secondary, "Choose a file…", func() { kit.PickFile(load) })
	return kit.Column(4, kit.Row(theme.Spacing, choose, kit.Grow(description)), status)
}
