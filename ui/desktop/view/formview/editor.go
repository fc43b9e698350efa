package formview

import (
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/form"
	"a2adesk/core/spec/schema"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// labelMode says whether a field's control has a label, a menu and help around it.
type labelMode uint8

const (
	labelled labelMode = iota
	// unlabelled is for the root, a list's items and a union's variant, whose container has the label.
	unlabelled
)

// editor is one field's widgets.
type editor struct {
	form  *View
	field *form.Field
	// revision is that of the field when the editor was built.
	revision int
	mode     labelMode

	view    *kit.Box
	control kit.View
	// syncControl updates the control from the field.
	syncControl func(invalid bool)

	label        *kit.Label
	requiredMark *kit.Label
	// actions holds the links at the right of the label.
	actions   *kit.Box
	sendEmpty *kit.Button
	// opaqueValue replaces the control while the field has a value that the control cannot show.
	opaqueValue *kit.Box
	// variableArea replaces it while a variable stands for the value. Its row is nil until one has.
	variableArea *kit.Box
	variableRow  *variableRow
	help         *kit.Text
	message      *kit.Text

	// slot is the row around the view, if the field is a list's item or an extra member of an object.
	slot *slot
	// pairRow is the row that this field shares with the next one, if any.
	pairRow *kit.Box
	// cell wraps the view for use in a row.
	cell *kit.Box
}

// syncEditor returns a field's editor, updated from the field. It builds one if there is none that fits.
func (v *View) syncEditor(f *form.Field, mode labelMode) *editor {
	e := v.editors[f]
	if e == nil || e.revision != f.Revision || e.mode != mode {
		e = &editor{
			form:     v,
			field:    f,
			revision: f.Revision,
			mode:     mode,
		}
		v.editors[f] = e
		e.build()
	}

	v.shownEditors = append(v.shownEditors, e)
	e.sync()
	return e
}

func (e *editor) edit(change func()) { e.form.edit(e.field, change) }

// setValue sets the field on the user's behalf. A nil value leaves the field out.
func (e *editor) setValue(value *jsondoc.Value) {
	e.edit(func() { e.field.Set(value) })
}

func (e *editor) build() {
	e.actions = kit.Row(10)
	e.opaqueValue = kit.Column(0)
	e.variableArea = kit.Column(0)
	e.help = kit.Hidden(kit.NewText("", theme.Caption))
	e.message = kit.Hidden(kit.NewText("", problemStyle))

	sendEmpty := kit.NewButton(kit.SmallLink, "Send it empty", func() { e.setValue(e.field.EmptyValue()) })
	e.sendEmpty = kit.Hidden(sendEmpty.WithoutTabStop())
	e.control = e.newControl()

	if e.mode == unlabelled {
		e.view = kit.Column(3, e.control, e.opaqueValue, e.variableArea, e.message)
		return
	}

	e.label = kit.NewLabel("", theme.Body)
	e.requiredMark = kit.NewLabel("*", theme.MutedBody)
	header := kit.Row(4, e.label, e.requiredMark, kit.Spacer(), e.actions, e.newMenuButton())

	e.view = kit.Column(3, header, e.control, e.opaqueValue, e.variableArea, e.help, e.message)
	kit.WithMenu(e.view, e.menuItems)
}

func (e *editor) sync() {
	f := e.field
	problem := e.form.shownProblem(f)

	if e.mode == labelled {
		label := f.Label()
		if label == "" {
			label = "Value"
		}
		e.label.SetText(label)
		e.requiredMark.SetShown(f.Required)
	}

	hasInvalidValue := problem != "" && !form.IsNameProblem(problem)
	e.syncControl(hasInvalidValue)
	e.help.SetText(human.Line(f.Description(), 1000), theme.Caption)

	cleaned := f.NormalizedText()
	switch {
	case f.LacksTag(): // The control shows this problem under its picker, and not under the variant's fields.
		e.message.SetText("", problemStyle)
	case problem == "" && cleaned != "":
		e.message.SetText("Sent as "+cleaned, theme.Caption.WithColor(theme.Success))
	default:
		e.message.SetText(problem, problemStyle)
	}

	offerEmpty := problem == schema.RequiredMessage && acceptsEmpty(f)
	e.sendEmpty.SetShown(offerEmpty)
	if offerEmpty && e.actions.Len() == 0 {
		e.actions.Set(e.sendEmpty)
	}

	e.syncOpaqueValue()
	e.syncVariableRow()
}

// acceptsEmpty reports whether a field has an empty value that its schema is likely to accept.
func acceptsEmpty(f *form.Field) bool {
	if f.EmptyValue() == nil {
		return false
	}
	return f.Shape.Length().Min == 0 && f.Shape.Format() == "" && f.Shape.Annotation("pattern") == nil
}

// syncOpaqueValue shows the field's value in place of the control, if the control cannot show it.
func (e *editor) syncOpaqueValue() {
	value := e.field.UneditableValue()
	e.control.SetShown(value == nil)
	if value == nil {
		e.opaqueValue.Set()
		return
	}
	if e.opaqueValue.Len() > 0 {
		return
	}

	description := kit.Column(2,
		kit.NewLabel(value.String(), theme.Code),
		kit.NewLabel("Kept as it is; edit it in the JSON view", theme.Caption),
	)
	startOver := kit.NewButton(kit.Link, "Start over", func() { e.edit(e.field.Open) })
	row := kit.Row(theme.Spacing, kit.Grow(description), startOver)
	e.opaqueValue.Set(row.Pad(10, 6).Card())
}

func (e *editor) newMenuButton() kit.View {
	button := kit.NewIconButton(kit.IconMore, "More for "+e.field.Label(), nil).WithoutTabStop()
	button.OnTapped = func() { kit.ShowMenu(button, e.menuItems()...) }
	return button
}

// menuItems offers what typing cannot do: leave the field out, or give it a special value.
func (e *editor) menuItems() []kit.MenuItem {
	leaveOut := kit.MenuItem{Label: "Leave out", Action: func() { e.setValue(nil) }}
	return append([]kit.MenuItem{leaveOut}, e.specialValueItems()...)
}

// specialValueItems offers the field's empty value, null and its default, where it has them.
func (e *editor) specialValueItems() []kit.MenuItem {
	f := e.field

	var items []kit.MenuItem
	if empty := f.EmptyValue(); empty != nil {
		items = append(items, e.valueItem("Send it empty", empty))
	}
	if f.Shape.Nullable() {
		items = append(items, e.valueItem("Send null", jsondoc.NewNull()))
	}
	if value := f.Default(); value.Kind() > jsondoc.Null {
		items = append(items, e.valueItem("Use the default", value))
	}

	return append(items, e.variableItems()...)
}

func (e *editor) valueItem(label string, value *jsondoc.Value) kit.MenuItem {
	return kit.MenuItem{
		Label:  label,
		Note:   human.Line(value.String(), 30),
		Action: func() { e.setValue(value) },
	}
}

// placeholder says what a blank control stands for: text too long to show, null, empty text, or no
// value at all. Only the last gets the hint.
func placeholder(f *form.Field, hint string) string {
	value := f.Value()

	switch {
	case f.IsTooLong():
		return human.Bytes(int64(len(value.Text()))) + " of text; typing replaces it"
	case f.IsNull():
		return "null"
	case value != nil:
		return "Empty text"
	case f.Default() == nil || f.Required:
		return hint
	case hint == "":
		return describeDefault(f.Default())
	default:
		return hint + " · " + describeDefault(f.Default())
	}
}

// notSetLabel names the choice of leaving a field out.
func notSetLabel(f *form.Field) string {
	if value := f.Default(); value != nil {
		return "Not set · " + describeDefault(value)
	}
	return "Not set"
}

func describeDefault(value *jsondoc.Value) string {
	text := value.Text()
	if text == "" {
		text = `""`
	}
	return "default " + text
}
