package formview

import (
	"regexp"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/form"
	"a2adesk/core/spec/schema"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// add makes an edit that adds fields, and puts the keyboard in the first of them.
func (e *editor) add(change func()) {
	before := len(e.field.Children)
	e.edit(change)
	if children := e.field.Children; len(children) > before {
		if first := e.form.editors[children[before]]; !first.field.Extra {
			kit.Focus(first.view)
		} else {
			kit.Focus(first.slot.view)
		}
	}
}

// withAction puts a container's link on its label's row or, if it has no label, under it.
func (e *editor) withAction(body *kit.Box, action *kit.Button) kit.View {
	if e.dress == labelled {
		e.actions.Add(action)
		return body
	}
	return kit.Column(6, body, kit.Row(0, action))
}

// nested marks a group of fields: with a border or, once borders would use up the width, a line above.
func (e *editor) nested(group *kit.Box) *kit.Box {
	if e.field.Depth() > 8 {
		return group.PadEach(6, 0, 0, 0).Ruled(kit.Top)
	}
	return group.Pad(10, 8).Outlined()
}

// emptiness words a container with nothing in it.
func (e *editor) emptiness() string {
	switch f := e.field; {
	case f.IsNull():
		return "null"
	case f.SendsEmpty() && f.Kind == form.List:
		return "Sent as an empty list"
	case f.SendsEmpty():
		return "Sent as an empty object"
	}
	return e.absenceLabel()
}

func (e *editor) objectControl() kit.View {
	f := e.field
	members := kit.Column(12)
	state := kit.NewLabel("", theme.Quiet)
	action := kit.NewButton(kit.Link, "", func() {
		if f.InvitesExtras() && (f.IsOpen() || len(f.Shape.Names()) == 0) {
			e.add(f.AddExtra)
		} else {
			e.add(f.Open)
		}
	}).WithIcon(kit.IconPlus)

	body := members
	if e.dress == labelled {
		body = e.nested(kit.Column(0, members))
	}

	e.follow = func(bool) {
		action.SetShown(!f.IsOpen() || f.InvitesExtras())
		if f.IsOpen() || len(f.Shape.Names()) == 0 {
			action.SetLabel("Add field")
		} else {
			action.SetLabel("Fill in")
		}

		if len(f.Children) == 0 {
			state.SetText(e.emptiness())
			members.Set(state)
		} else {
			members.Set(e.memberRows()...)
		}
	}

	return e.withAction(body, action)
}

func (e *editor) memberRows() []kit.View {
	children := e.field.Children
	rows := make([]kit.View, 0, len(children))
	for i := 0; i < len(children); i++ {
		if children[i].Extra {
			rows = append(rows, e.form.editorOf(children[i], bare).extraSlot())
			continue
		}

		first := e.form.editorOf(children[i], labelled)
		if i+1 == len(children) || !e.pairs(children[i], children[i+1]) {
			rows = append(rows, first.view)
			continue
		}

		i++
		if first.pair == nil {
			first.pair = kit.Row(theme.Gap).AlignTop()
		}

		first.pair.Set(kit.Grow(first.halved()), kit.Grow(e.form.editorOf(children[i], labelled).halved()))
		rows = append(rows, first.pair)
	}

	return rows
}

// halved wraps the view, so that growing across a pair does not also make it grow down a column.
func (e *editor) halved() *kit.Box {
	if e.half == nil {
		e.half = kit.Column(0, e.view)
	}
	return e.half
}

// pairs reports whether two neighbours share a row: two dates do, and so do the two short fields of a small record.
func (e *editor) pairs(a, b *form.Field) bool {
	isDate := func(f *form.Field) bool { return f.Kind == form.Text && f.Shape.Format() == "date" }
	isShort := func(f *form.Field) bool { return f.Kind == form.Number || f.Kind == form.Choice }
	return !b.Extra && (isDate(a) && isDate(b) || e.field != e.form.Form.Root && len(e.field.Children) == 2 && isShort(a) && isShort(b))
}

var wordStart = regexp.MustCompile(`([a-z])([A-Z])`)

func (e *editor) listControl() kit.View {
	f := e.field
	items := kit.Column(6)
	state := kit.NewLabel("", theme.Quiet)
	blank := kit.Column(0, state).Pad(10, 5).Outlined()
	noun := "item"
	if name, isNamed := strings.CutPrefix(f.Shape.TypeName(), "list of "); isNamed && f.Shape.Item(0).Types() == schema.Object && name != "objects" {
		noun = strings.ToLower(wordStart.ReplaceAllString(strings.TrimSuffix(name, " or null"), "$1 $2"))
	}

	action := kit.NewButton(kit.Link, "", func() { e.add(f.AddItem) }).WithIcon(kit.IconPlus)
	e.follow = func(bool) {
		action.SetShown(f.CanAddItem())
		if !f.IsOpen() && f.Shape.TupleLen() > 0 {
			action.SetLabel("Fill in")
		} else {
			action.SetLabel("Add " + noun)
		}

		rows := make([]kit.View, len(f.Children))
		for i, child := range f.Children {
			rows[i] = e.form.editorOf(child, bare).itemSlot(i)
		}

		if len(rows) == 0 {
			state.SetText(e.emptiness())
			rows = append(rows, blank)
		}

		items.Set(rows...)
	}

	return e.withAction(items, action)
}

func (e *editor) unionControl() kit.View {
	f := e.field
	// Each option is an alternative, by its index, or else one of these.
	const leaveOut, null = -1, -2
	var options []int

	picker := kit.NewSelect(func(i int) {
		switch option := options[i]; option {
		case leaveOut:
			e.set(nil)
		case null:
			e.set(jsondoc.NewNull())
		default:
			e.edit(func() { f.Choose(option) })
		}
	})

	chosen := kit.Column(0)
	e.follow = func(invalid bool) {
		var labels []string
		options = nil
		offer := func(label string, option int) {
			labels = append(labels, label)
			options = append(options, option)
		}

		if !f.Required {
			offer(e.absenceLabel(), leaveOut)
		}

		for i, variant := range f.Variants {
			offer(variant.Title, i)
		}

		if f.Shape.Nullable() {
			offer("null", null)
		}

		current := f.Chosen
		if f.IsNull() {
			current = null
		}

		picker.SetOptions(labels, slices.Index(options, current), "Choose…")
		picker.SetBlank(f.Chosen < 0 && !f.IsNull())
		picker.SetInvalid(invalid)

		switch {
		case !f.IsOpen():
			chosen.Set()
		case f.Children[0].Kind == form.Object:
			chosen.PadEach(2, 0, 0, 12).Set(e.form.editorOf(f.Children[0], bare).view)
		default:
			chosen.Pad(0, 0).Set(e.form.editorOf(f.Children[0], bare).view)
		}
	}

	return kit.Column(6, picker, chosen)
}
