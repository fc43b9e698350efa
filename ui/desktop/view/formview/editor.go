package formview

import (
	"cmp"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/form"
	"a2adesk/core/spec/schema"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// dress says what goes around a field's control.
type dress uint8

const (
	labelled dress = iota
	// bare is for the root, a list's items and a union's alternative, whose label is on what holds them.
	bare
)

// editor is one field's widgets.
type editor struct {
	form     *View
	field    *form.Field
	revision int
	dress    dress

	view           *kit.Box
	control        kit.View
	label, star    *kit.Label
	help, message  *kit.Text
	sendEmpty      *kit.Button
	actions, aside *kit.Box
	// follow updates the control from the field.
	follow func(invalid bool)
	// slot is the row that a list or a map wraps around the view.
	slot *slot
	// pair is the row that this field shares with the next, and half is its share of a row.
	pair, half *kit.Box
}

func (v *View) editorOf(f *form.Field, d dress) *editor {
	e := v.editors[f]
	if e == nil || e.revision != f.Revision || e.dress != d {
		e = &editor{form: v, field: f, revision: f.Revision, dress: d}
		v.editors[f] = e
		e.build()
	}

	v.order = append(v.order, e)
	e.sync()
	return e
}

func (e *editor) edit(change func()) { e.form.edit(e.field, change) }

func (e *editor) set(value *jsondoc.Value) { e.edit(func() { e.field.Set(value) }) }

func (e *editor) build() {
	e.actions = kit.Row(10)
	e.aside = kit.Column(0)
	e.help = kit.Hidden(kit.NewText("", theme.Caption))
	e.message = kit.Hidden(kit.NewText("", problemStyle))
	e.sendEmpty = kit.Hidden(kit.NewButton(kit.SmallLink, "Send it empty", func() { e.set(e.field.Empty()) }).ForMouse())
	e.control = e.newControl()
	e.view = kit.Column(3)
	if e.dress == labelled {
		e.label = kit.NewLabel("", theme.Body)
		e.star = kit.NewLabel("*", theme.Quiet)
		e.view.Add(kit.Row(4, e.label, e.star, kit.Spacer(), e.actions, e.menuButton()))
		kit.WithMenu(e.view, e.menu)
	}

	e.view.Add(e.control, e.aside)
	if e.dress == labelled {
		e.view.Add(e.help)
	}

	e.view.Add(e.message)
}

func (e *editor) sync() {
	f := e.field
	problem := e.form.problemOf(f)
	if e.dress == labelled {
		e.label.SetText(cmp.Or(f.Label(), "Value"))
		e.star.SetShown(f.Required)
	}

	e.follow(problem != "" && !form.IsAboutName(problem))
	e.help.SetText(human.Line(f.Help(), 1000), theme.Caption)
	if cleaned := f.Cleaned(); problem == "" && cleaned != "" {
		e.message.SetText("Sent as "+cleaned, theme.Caption.In(theme.OK))
	} else {
		e.message.SetText(problem, problemStyle)
	}

	offersEmpty := problem == schema.Required && f.Empty() != nil && f.Shape.Length().Min == 0 && f.Shape.Format() == "" && f.Shape.Annotation("pattern") == nil
	e.sendEmpty.SetShown(offersEmpty)
	if offersEmpty && e.actions.Len() == 0 {
		e.actions.Set(e.sendEmpty)
	}

	e.showOpaque()
}

// showOpaque stands in for a value that the control cannot show.
func (e *editor) showOpaque() {
	opaque := e.field.Opaque()
	e.control.SetShown(opaque == nil)
	switch {
	case opaque == nil:
		e.aside.Set()
	case e.aside.Len() == 0:
		e.aside.Set(kit.Row(theme.Gap,
			kit.Grow(kit.Column(2, kit.NewLabel(opaque.String(), theme.Code), kit.NewLabel("Kept as it is; edit it in the JSON view", theme.Caption))),
			kit.NewButton(kit.Link, "Start over", func() { e.edit(e.field.Open) }),
		).Pad(10, 6).Card())
	}
}

// menuButton offers the values that typing cannot give: left out, null and empty.
func (e *editor) menuButton() kit.View {
	var button *kit.IconButton
	button = kit.NewIconButton(kit.IconMore, "More for "+e.field.Label(), func() { kit.ShowMenu(button, e.menu()...) }).ForMouse()
	return button
}

func (e *editor) menu() []kit.MenuItem {
	f := e.field
	items := []kit.MenuItem{{Label: "Leave out", Action: func() { e.set(nil) }}}
	offer := func(label string, value *jsondoc.Value) {
		items = append(items, kit.MenuItem{Label: label, Note: human.Line(value.String(), 30), Action: func() { e.set(value) }})
	}
	if empty := f.Empty(); empty != nil {
		offer("Send it empty", empty)
	}
	if f.Shape.Nullable() {
		offer("Send null", jsondoc.NewNull())
	}
	if fallback := f.Default(); fallback.Kind() > jsondoc.Null {
		offer("Use the default", fallback)
	}

	return items
}

// absence words what a blank control means, which may be any of three things.
func (e *editor) absence(hint string) string {
	f := e.field
	switch value := f.Value(); {
	case f.TooLong():
		return human.Bytes(int64(len(value.Text()))) + " of text; typing replaces it"
	case f.IsNull():
		return "null"
	case value != nil:
		return "Empty text"
	case f.Default() != nil && !f.Required:
		return strings.TrimPrefix(hint+" · default "+cmp.Or(f.Default().Text(), `""`), " · ")
	}

	return hint
}
