package teams

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"a2adesk/core/team"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// takesErrorKey is the key of a half-filled row's error in editor.inputErrors.
const takesErrorKey = "take"

// takesEditor edits which of a step's fields are filled from earlier results.
// A half-filled row is left out of the plan, and keeps the run from starting.
type takesEditor struct {
	*kit.Box
	form *stepForm
	list *kit.Box
	rows []takeRow
	// rowViews also holds the views of removed rows, which are hidden.
	rowViews []kit.View
}

// takeRow fills one field from one result.
type takeRow struct {
	field  *kit.Input
	result *kit.Input
}

func newTakesEditor(form *stepForm) *takesEditor {
	t := &takesEditor{form: form, list: kit.Column(6)}

	takes := form.step.Take
	for _, field := range slices.Sorted(maps.Keys(takes)) {
		t.addRow(field, string(takes[field]))
	}

	title := kit.NewLabel("Takes from earlier results", theme.Body)
	add := kit.NewButton(kit.SmallLink, "Take a value", func() { kit.Focus(t.addRow("", "")) })
	header := kit.Row(0, title, kit.Spacer(), add.WithIcon(kit.IconPlus))
	t.Box = kit.Column(3, header, t.list)

	return t
}

// addRow returns the new row's view.
func (t *takesEditor) addRow(field, result string) kit.View {
	row := takeRow{
		field:  t.newInput("Field", field),
		result: t.newInput("step/pointer", result),
	}
	t.rows = append(t.rows, row)

	fieldInput := withSuggestions(row.field, "Pick a field", t.fieldNames)
	resultInput := t.form.withResultMenu(row.result, "")
	from := kit.NewLabel("from", theme.MutedBody)
	view := kit.Row(6, kit.FixedWidth(140, fieldInput), from, kit.Grow(resultInput))

	remove := func() {
		t.rows = slices.DeleteFunc(t.rows, func(other takeRow) bool { return other == row })
		view.Hide()
		t.apply()
	}
	view.Add(kit.NewIconButton(kit.IconClose, "Remove this row", remove))

	t.rowViews = append(t.rowViews, view)
	t.list.Set(t.rowViews...)

	return view
}

func (t *takesEditor) newInput(placeholder, text string) *kit.Input {
	input := kit.NewInput(placeholder).Monospace()
	input.SetText(text)
	input.OnChanged = func(string) { t.apply() }

	return input
}

func (t *takesEditor) fieldNames() []string {
	return t.form.roster().InputFieldNames(&t.form.step)
}

// apply writes the complete rows to the plan, and records an error if any is half filled.
func (t *takesEditor) apply() {
	inputErrors := t.form.editor.inputErrors
	delete(inputErrors, takesErrorKey)

	takes := map[string]team.Reference{}
	for _, row := range t.rows {
		field := strings.TrimSpace(row.field.Text())
		result := strings.TrimSpace(row.result.Text())

		switch {
		case field != "" && result != "":
			takes[field] = team.Reference(result)
		case field != "" || result != "":
			const format = "a value to take needs both a field and a result, and %s has only one"
			inputErrors[takesErrorKey] = fmt.Errorf(format, cmp.Or(field, result))
		}
	}

	t.form.editStep(func(s *team.Step) { s.Take = takes })
}
