package formview

import (
	"cmp"
	"slices"
	"strconv"

	"a2adesk/core/spec/form"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// slot is the row around a list's item or a map's entry.
type slot struct {
	view     *kit.Box
	number   *kit.Label
	name     *kit.Input
	controls *kit.Box
}

func (e *editor) removeButton() kit.View {
	return kit.NewIconButton(kit.IconClose, "Remove", func() { e.edit(e.field.Remove) })
}

func (e *editor) extraSlot() kit.View {
	f := e.field
	if e.slot == nil {
		name := kit.NewInput("Name").Monospace()
		name.OnChanged = func(text string) { e.edit(func() { f.Rename(text) }) }
		e.slot = &slot{name: name, view: kit.Row(6).AlignTop(), controls: kit.Row(0, e.removeButton()).Pad(0, 5)}
	}

	e.slot.name.SetText(f.Name)
	e.slot.name.SetInvalid(form.IsAboutName(e.form.problemOf(f)))
	e.slot.view.Set(kit.Fixed(120, e.slot.name), kit.Grow(e.halved()), e.slot.controls)
	return e.slot.view
}

func (e *editor) itemSlot(index int) kit.View {
	f := e.field
	if e.slot == nil {
		e.slot = &slot{number: kit.NewLabel("", theme.Quiet), view: kit.Row(6).AlignTop()}
		var more *kit.IconButton
		more = kit.NewIconButton(kit.IconMove, "Move", func() {
			kit.ShowMenu(more, slices.Concat([]kit.MenuItem{
				{Label: "Move up", Action: func() { e.edit(func() { f.Move(-1) }) }},
				{Label: "Move down", Action: func() { e.edit(func() { f.Move(1) }) }},
			}, e.menu()[1:])...)
		})

		e.slot.controls = kit.Row(0, more, e.removeButton())
		if !f.Movable() && f.Shape.OwnTitle() != "" {
			kit.Fixed(90, e.slot.number)
		}

		switch isGroup := f.Kind == form.Object || f.Kind == form.List || f.Kind == form.Union; {
		case !isGroup:
			e.slot.view.Add(kit.Column(0, e.slot.number).Pad(0, 5), kit.Grow(e.halved()), e.slot.controls.Pad(0, 5))
		case f.Kind == form.Object && len(f.Children) == 2 && e.pairs(f.Children[0], f.Children[1]):
			e.slot.view.Add(e.slot.number, kit.Grow(e.halved()), e.slot.controls).PadEach(8, 4, 8, 10).Outlined()
		default: // With its controls above it, a group leaves the width to the groups inside it.
			e.slot.view = e.nested(kit.Column(4, kit.Row(0, kit.Grow(e.slot.number), e.slot.controls), e.view))
		}
	}

	e.slot.number.SetText(strconv.Itoa(index + 1))
	if !f.Movable() {
		e.slot.number.SetText(cmp.Or(f.Shape.OwnTitle(), strconv.Itoa(index+1)))
	}

	e.slot.controls.SetShown(f.Movable())
	return e.slot.view
}
