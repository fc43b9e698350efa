package formview

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/typed"
	"a2adesk/core/spec/form"
	"a2adesk/core/spec/schema"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

func (e *editor) newControl() kit.View {
	switch e.field.Kind {
	case form.Boolean:
		return e.booleanControl()
	case form.Choice:
		return e.choiceControl()
	case form.MultiChoice:
		return e.chipsControl()
	case form.File:
		return e.fileControl()
	case form.Object:
		return e.objectControl()
	case form.List:
		return e.listControl()
	case form.Union:
		return e.unionControl()
	default:
		return e.textControl()
	}
}

var formatHints = map[string]string{"date": "YYYY-MM-DD", "date-time": "YYYY-MM-DD hh:mm", "time": "hh:mm"}

func (e *editor) textControl() kit.View {
	f := e.field
	input := kit.NewInput("")
	hint := cmp.Or(formatHints[f.Shape.Format()], schema.FormatExample(f.Shape.Format()))
	switch {
	case f.Kind == form.Free:
		input.Lines(1, 12).Monospace()
		hint = "JSON"
	case f.Kind == form.LongText:
		input.Lines(3, 12)
	case f.Shape.Secret():
		input.Secret()
		hint = "Never stored, so type it each time"
	case strings.HasPrefix(f.Shape.Format(), "date"):
		input.With(kit.NewIconButton(kit.IconCalendar, "Pick "+f.Label(), func() { e.pickDate(input) }).ForMouse())
	}

	unset := kit.Hidden(kit.NewIconButton(kit.IconClose, "Leave out "+f.Label(), func() { e.set(nil) }).ForMouse())
	input.With(unset)
	input.OnChanged = func(text string) { e.edit(func() { f.SetText(text) }) }
	input.OnSubmitted = func() { e.form.OnSubmit() }

	e.follow = func(invalid bool) {
		input.SetText(f.Text())
		input.SetPlaceholder(e.absence(hint))
		input.SetInvalid(invalid)
		unset.SetShown(f.Value() != nil && (!f.Required || f.IsNull()))
	}

	return input
}

func (e *editor) pickDate(input *kit.Input) {
	const dayLength = len(time.DateOnly)
	current := e.field.Value().Str()
	day, err := typed.Day(current[:min(len(current), dayLength)])
	if err != nil {
		day = time.Now()
	}

	kit.ShowCalendar(input, day, func(picked time.Time) {
		text := picked.Format(time.DateOnly)
		if e.field.Shape.Format() == "date-time" && err == nil && len(current) > dayLength {
			text += current[dayLength:]
		} else if e.field.Shape.Format() == "date-time" {
			text += " 09:00"
		}

		e.edit(func() { e.field.SetText(text) })
	})
}

// options lists what a picker offers: leaving the field out, each choice, and perhaps null.
func (e *editor) options(choices []schema.Choice) (labels []string, values []*jsondoc.Value, current int) {
	f := e.field
	if !f.Required {
		labels = append(labels, e.absenceLabel())
		values = append(values, nil)
	}

	for _, choice := range choices {
		labels = append(labels, choice.Title)
		values = append(values, choice.Value)
	}

	if f.Shape.Nullable() {
		labels = append(labels, "null")
		values = append(values, jsondoc.NewNull())
	}

	return labels, values, jsondoc.Index(values, f.Value())
}

func (e *editor) absenceLabel() string {
	if fallback := e.field.Default(); fallback != nil {
		return "Not set · default " + cmp.Or(fallback.Text(), `""`)
	}
	return "Not set"
}

func (e *editor) choiceControl() kit.View {
	var values []*jsondoc.Value
	picker := kit.NewSelect(func(i int) { e.set(values[i]) })
	e.follow = func(invalid bool) {
		labels, offered, current := e.options(e.field.Choices)
		values = offered
		picker.SetOptions(labels, current, cmp.Or(e.field.Value().Text(), "Choose…"))
		picker.SetBlank(e.field.Value() == nil)
		picker.SetInvalid(invalid)
	}

	return picker
}

var booleans = []schema.Choice{{Value: jsondoc.NewBool(true), Title: "Yes"}, {Value: jsondoc.NewBool(false), Title: "No"}}

func (e *editor) booleanControl() kit.View {
	row := kit.Row(theme.Gap).Pad(0, 2)
	var shown []string
	var segments *kit.Switch

	e.follow = func(bool) {
		labels, values, current := e.options(booleans)
		if !slices.Equal(labels, shown) { // A condition has made the field required, or optional.
			shown = labels
			segments = kit.NewSwitch(kit.Segment, labels, func(i int) { e.set(values[i]) })
			segments.Pad(3, 3).Card()
			row.Set(segments)
		}

		segments.Select(current)
	}

	return row
}

func (e *editor) chipsControl() kit.View {
	f := e.field
	flow := kit.Flow(6).Pad(0, 2)
	var shown []schema.Choice
	var chips []*kit.Button
	state := kit.NewLabel("", theme.Caption)
	e.follow = func(bool) {
		if !slices.Equal(shown, f.Choices) {
			shown = f.Choices
			chips = nil
			var views []kit.View

			for _, choice := range shown {
				chip := kit.NewButton(kit.Chip, choice.Title, func() { e.edit(func() { f.Toggle(choice) }) })
				chips = append(chips, chip)
				views = append(views, chip)
			}

			flow.Set(append(views, state)...)
		}

		value := f.Value()
		for i, chip := range chips {
			chip.SetOn(jsondoc.Index(value.Items(), shown[i].Value) >= 0)
		}

		state.SetText(map[string]string{"null": "null", "[]": "Empty list"}[value.String()])
	}

	return flow
}

func (e *editor) fileControl() kit.View {
	f := e.field
	name := ""
	state := kit.NewLabel("", theme.Quiet)
	failure := kit.Column(0)
	choose := kit.NewButton(kit.Secondary, "Choose a file…", func() {
		kit.PickFile(func(path string) {
			loop.Go(func(context.Context) func() {
				data, err := limit.Attachment.ReadFile(path)
				return func() {
					failure.Set(kit.Problem(err))
					if err == nil {
						name = filepath.Base(path) + " · "
						e.edit(func() { f.SetFile(data) })
					}
				}
			})
		})
	})

	e.follow = func(bool) {
		if encoded := f.Value().Str(); encoded != "" {
			state.SetText(name + human.Bytes(int64(len(strings.TrimRight(encoded, "="))*3/4)) + ", sent as base64")
		} else {
			state.SetText(e.absence("No file"))
		}
	}

	return kit.Column(4, kit.Row(theme.Gap, choose, kit.Grow(state)), failure)
}
