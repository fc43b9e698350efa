package formview

import (
	"a2adesk/core/base/variable"
	"a2adesk/core/spec/form"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// SetVariables says which variables the form may use, and checks it again.
func (v *View) SetVariables(variables *variable.Set) {
	v.Form.SetVariables(variables)
	v.version++

	v.sync()
	v.markProblems()
}

// variableItems offers to make a variable stand for the field's value, which most controls have no way to type.
func (e *editor) variableItems() []kit.MenuItem {
	if len(e.form.Form.Variables().Names()) == 0 {
		return nil
	}

	return []kit.MenuItem{{Label: "Use a variable…", Action: e.showVariables}}
}

func (e *editor) showVariables() {
	var items []kit.MenuItem
	for _, each := range kit.SuggestVariables(e.form.Form.Variables(), "") {
		items = append(items, kit.MenuItem{
			Label:   each.Label,
			Note:    each.Note,
			Checked: each.Label == e.field.VariableName(),
			Action:  func() { e.edit(func() { e.field.UseVariable(each.Label) }) },
		})
	}

	kit.ShowMenu(e.view, items...)
}

// variableRow takes the place of a control while a variable stands for its value.
type variableRow struct {
	*kit.Box
	name        *kit.Button
	description *kit.Label
}

func (e *editor) syncVariableRow() {
	name := e.field.VariableName()
	if name == "" {
		e.variableArea.Set()
		return
	}

	if e.variableRow == nil {
		e.variableRow = e.newVariableRow()
	}

	variables := e.form.Form.Variables()
	color := theme.Accent
	if _, err := variables.Lookup(name); err != nil {
		color = theme.Error
	}

	e.variableRow.name.SetLabel("{{" + name + "}}")
	e.variableRow.name.SetColor(color)
	e.variableRow.description.SetText(kit.DescribeVariable(variables, name))

	e.control.Hide()
	e.variableArea.Set(e.variableRow)
}

func (e *editor) newVariableRow() *variableRow {
	row := &variableRow{
		name:        kit.NewButton(kit.Link, "", e.showVariables).WithDropdownArrow(),
		description: kit.NewLabel("", theme.Caption),
	}

	remove := kit.NewIconButton(kit.IconClose, "Do not use a variable", func() {
		if kind := e.field.Kind; kind == form.Object || kind == form.List || kind == form.Union {
			e.edit(e.field.Open)
		} else {
			e.setValue(nil)
		}
	})

	row.Box = kit.Row(theme.Spacing, row.name, kit.Grow(row.description), remove).PadEach(4, 4, 4, 10).Card()
	return row
}
