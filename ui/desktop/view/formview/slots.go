package formview

import (
	"strconv"

	"a2adesk/core/spec/form"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// slot is the row around a list's item, or around an extra member of an object.
type slot struct {
	view *kit.Box
	// title is an item's number or title. It is nil for an extra member.
	title *kit.Label
	// name is an extra member's name. It is nil for an item.
	name    *kit.Input
	buttons *kit.Box
}

// syncExtraSlot updates and returns the row of a member whose name the user chooses.
func (e *editor) syncExtraSlot() kit.View {
	if e.slot == nil {
		e.slot = e.newExtraSlot()
	}

	problem := e.form.shownProblem(e.field)
	e.slot.name.SetText(e.field.Name)
	e.slot.name.SetInvalid(form.IsNameProblem(problem))
	e.slot.view.Set(e.slot.name, e.growingCell(), e.slot.buttons)

	return e.slot.view
}

func (e *editor) newExtraSlot() *slot {
	name := kit.WithoutVariables(kit.NewInput("Name").Monospace())
	name.OnChanged = func(text string) {
		e.edit(func() { e.field.Rename(text) })
	}

	return &slot{
		view:    kit.Row(6).AlignTop(),
		name:    kit.FixedWidth(120, name),
		buttons: kit.Row(0, e.newRemoveButton()).Pad(0, 5),
	}
}

// syncItemSlot updates and returns the row of a list's item.
func (e *editor) syncItemSlot(index int) kit.View {
	if e.slot == nil {
		e.slot = e.newItemSlot()
	}

	title := tupleItemTitle(e.field)
	if title == "" {
		title = strconv.Itoa(index + 1)
	}

	e.slot.title.SetText(title)
	e.slot.buttons.SetShown(e.field.IsMovable())
	return e.slot.view
}

// tupleItemTitle returns the title of an item that has a fixed position in its list, if it has one.
func tupleItemTitle(item *form.Field) string {
	if item.IsMovable() {
		return ""
	}
	return item.Shape.OwnTitle()
}

func (e *editor) newItemSlot() *slot {
	f := e.field
	s := &slot{
		title:   kit.NewLabel("", theme.MutedBody),
		buttons: kit.Row(0, e.newMoveButton(), e.newRemoveButton()),
	}
	if tupleItemTitle(f) != "" {
		kit.FixedWidth(90, s.title)
	}

	isGroup := f.Kind == form.Object || f.Kind == form.List || f.Kind == form.Union
	members := f.ShownChildren()
	isOneRowObject := f.Kind == form.Object && len(members) == 2 && e.shareRow(members[0], members[1])

	switch {
	case !isGroup:
		title := kit.Column(0, s.title).Pad(0, 5)
		s.view = kit.Row(6, title, e.growingCell(), s.buttons.Pad(0, 5)).AlignTop()
	case isOneRowObject:
		row := kit.Row(6, s.title, e.growingCell(), s.buttons).AlignTop()
		s.view = row.PadEach(8, 4, 8, 10).Outlined()
	default:
		// The title and buttons go above the group, which leaves the full width to groups inside it.
		header := kit.Row(0, kit.Grow(s.title), s.buttons)
		s.view = e.frameGroup(kit.Column(4, header, e.view))
	}

	return s
}

func (e *editor) newMoveButton() kit.View {
	button := kit.NewIconButton(kit.IconMove, "Move", nil)
	button.OnTapped = func() {
		items := []kit.MenuItem{
			{Label: "Move up", Action: func() { e.move(-1) }},
			{Label: "Move down", Action: func() { e.move(1) }},
		}
		items = append(items, e.specialValueItems()...)
		kit.ShowMenu(button, items...)
	}

	return button
}

func (e *editor) move(step int) {
	e.edit(func() { e.field.Move(step) })
}

func (e *editor) newRemoveButton() kit.View {
	return kit.NewIconButton(kit.IconClose, "Remove", func() { e.edit(e.field.Remove) })
}
