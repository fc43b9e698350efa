package formview

import (
	"regexp"
	"strings"

	"a2adesk/core/spec/form"
	"a2adesk/core/spec/schema"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// maxOutlinedDepth is the deepest group that has a border. More borders would use up the width.
const maxOutlinedDepth = 8

func (e *editor) newObjectControl() kit.View {
	f := e.field
	members := kit.Column(12)
	emptyLabel := kit.NewLabel("", theme.MutedBody)

	// An object with named members is filled in first, and only then takes extra ones.
	needsFillingIn := func() bool { return !f.IsOpen() && len(f.Shape.Names()) > 0 }

	addButton := newAddButton(func() {
		if f.ExpectsExtras() && !needsFillingIn() {
			e.addChildren(f.AddExtra)
		} else {
			e.addChildren(f.Open)
		}
	})

	e.syncControl = func(bool) {
		addButton.SetShown(!f.IsOpen() || f.ExpectsExtras())
		if needsFillingIn() {
			addButton.SetLabel("Fill in")
		} else {
			addButton.SetLabel("Add field")
		}

		rows := e.syncMemberRows()
		if len(rows) == 0 && f.Value().Len() == 0 { // A variant that has only its tag is not empty.
			emptyLabel.SetText(describeEmpty(f))
			members.Set(emptyLabel)
			return
		}
		members.Set(rows...)
	}

	body := members
	if e.mode == labelled {
		body = e.frameGroup(kit.Column(0, members))
	}
	return e.withAddButton(body, addButton)
}

// syncMemberRows updates the editors of an object's members, and returns their rows.
func (e *editor) syncMemberRows() []kit.View {
	members := e.field.ShownChildren()
	rows := make([]kit.View, 0, len(members))

	for i := 0; i < len(members); i++ {
		member := members[i]
		hasNext := i+1 < len(members)

		switch {
		case member.Extra:
			rows = append(rows, e.form.syncEditor(member, unlabelled).syncExtraSlot())
		case hasNext && e.shareRow(member, members[i+1]):
			rows = append(rows, e.syncPairRow(member, members[i+1]))
			i++
		default:
			rows = append(rows, e.form.syncEditor(member, labelled).view)
		}
	}

	return rows
}

// shareRow reports whether two neighbouring members go side by side. Two dates do, and so do the
// members of a nested object that has only two short ones.
func (e *editor) shareRow(first, second *form.Field) bool {
	if second.Extra {
		return false
	}
	if isDate(first) && isDate(second) {
		return true
	}

	isNested := e.field != e.form.Form.Root
	return isNested && isShort(first) && isShort(second) && len(e.field.ShownChildren()) == 2
}

func isDate(f *form.Field) bool { return f.Kind == form.Text && f.Shape.Format() == "date" }

func isShort(f *form.Field) bool { return f.Kind == form.Number || f.Kind == form.Choice }

// syncPairRow updates the editors of two members, and returns the row that they share.
func (e *editor) syncPairRow(first, second *form.Field) kit.View {
	left := e.form.syncEditor(first, labelled)
	right := e.form.syncEditor(second, labelled)

	if left.pairRow == nil {
		left.pairRow = kit.Row(theme.Spacing).AlignTop()
	}
	left.pairRow.Set(left.growingCell(), right.growingCell())
	return left.pairRow
}

// growingCell returns the view in a wrapper that grows across a row. If the view itself grew, it
// would also grow down any column that it was later put in.
func (e *editor) growingCell() *kit.Box {
	if e.cell == nil {
		e.cell = kit.Grow(kit.Column(0, e.view))
	}
	return e.cell
}

func (e *editor) newListControl() kit.View {
	f := e.field
	items := kit.Column(6)
	emptyLabel := kit.NewLabel("", theme.MutedBody)
	emptyRow := kit.Column(0, emptyLabel).Pad(10, 5).Outlined()
	addLabel := "Add " + itemNoun(f)
	addButton := newAddButton(func() { e.addChildren(f.AddItem) })

	e.syncControl = func(bool) {
		addButton.SetShown(f.CanAddItem())
		if !f.IsOpen() && f.Shape.TupleLen() > 0 {
			addButton.SetLabel("Fill in")
		} else {
			addButton.SetLabel(addLabel)
		}

		if len(f.Children) == 0 {
			emptyLabel.SetText(describeEmpty(f))
			items.Set(emptyRow)
			return
		}

		rows := make([]kit.View, len(f.Children))
		for i, item := range f.Children {
			rows[i] = e.form.syncEditor(item, unlabelled).syncItemSlot(i)
		}
		items.Set(rows...)
	}

	return e.withAddButton(items, addButton)
}

var camelCaseBoundary = regexp.MustCompile(`([a-z])([A-Z])`)

// itemNoun names one item of a list: "hotel room" for objects of the type HotelRoom, or else "item".
func itemNoun(list *form.Field) string {
	typeName, ok := strings.CutPrefix(list.Shape.TypeName(), "list of ")
	if !ok || list.Shape.Item(0).Types() != schema.Object || typeName == "objects" {
		return "item"
	}

	typeName = strings.TrimSuffix(typeName, " or null")
	words := camelCaseBoundary.ReplaceAllString(typeName, "$1 $2")
	return strings.ToLower(words)
}

// newAddButton makes the link that adds to a container. The container's control sets its label.
func newAddButton(onTapped func()) *kit.Button {
	return kit.NewButton(kit.Link, "", onTapped).WithIcon(kit.IconPlus)
}

// withAddButton puts a container's button beside its label, or below its body if it has no label.
func (e *editor) withAddButton(body *kit.Box, button *kit.Button) kit.View {
	if e.mode == labelled {
		e.actions.Add(button)
		return body
	}
	return kit.Column(6, body, kit.Row(0, button))
}

// addChildren makes an edit that adds fields to a container, and focuses the first of them.
func (e *editor) addChildren(add func()) {
	oldCount := len(e.field.ShownChildren())
	e.edit(add)

	children := e.field.ShownChildren()
	if len(children) <= oldCount {
		return
	}

	added := e.form.editors[children[oldCount]]
	if added.field.Extra {
		kit.Focus(added.slot.view) // The slot starts with the member's name.
	} else {
		kit.Focus(added.view)
	}
}

// frameGroup sets a group of fields apart: with a border, or with a line above it if it is deeply nested.
func (e *editor) frameGroup(group *kit.Box) *kit.Box {
	if e.field.Depth() > maxOutlinedDepth {
		return group.PadEach(6, 0, 0, 0).WithHairlines(kit.Top)
	}
	return group.Pad(10, 8).Outlined()
}

// describeEmpty says what is sent for a container with nothing in it.
func describeEmpty(f *form.Field) string {
	switch {
	case f.IsNull():
		return "null"
	case f.SendsEmpty() && f.Kind == form.List:
		return "Sent as an empty list"
	case f.SendsEmpty():
		return "Sent as an empty object"
	default:
		return notSetLabel(f)
	}
}
