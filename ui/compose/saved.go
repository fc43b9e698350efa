package compose

import (
	"cmp"
	"context"
	"strings"

	"a2adesk/core/agents"
	"a2adesk/ui/kit"
	"a2adesk/ui/loop"
	"a2adesk/ui/theme"
)

// ShowSaved offers to save the request by name, and lists those that are saved.
func (c *Composer) ShowSaved() {
	name, list := kit.NewInput("Name this request"), kit.Column(2)
	var popup *kit.Popup
	save := func() {
		title := strings.TrimSpace(name.Text())
		if name.SetInvalid(title == ""); title == "" {
			return
		}
		e := c.editor()
		request := e.request()
		request.Name = title
		c.write(func() error { return c.requests.Save(c.agentID, e.storable(request)) })
		c.confirm("Saved as “" + title + "”; Save also lists it")
		popup.Close()
	}
	name.OnSubmitted = save
	popup = kit.ShowBelow(c.footer.save, kit.Column(10, kit.NewScroll(list).UpTo(280),
		kit.Row(theme.Gap, kit.Grow(name), kit.NewButton(kit.Primary, "Save request", save))).Pad(12, 12), 360)
	c.listSaved(list, popup)
}

func (c *Composer) listSaved(list *kit.Box, popup *kit.Popup) {
	c.writes.Add(func(context.Context) func() {
		saved, err := c.requests.Saved(c.agentID)
		return func() {
			rows := []kit.View{kit.NewLabel("SAVED REQUESTS", theme.Section), kit.Problem(err)}
			for _, request := range saved {
				rows = append(rows, c.savedRow(request, list, popup))
			}
			if len(saved) == 0 {
				rows = append(rows, kit.NewLabel("None yet", theme.Quiet))
			}
			list.Set(rows...)
		}
	})
}

func (c *Composer) savedRow(request agents.Request, list *kit.Box, popup *kit.Popup) kit.View {
	return kit.Row(theme.Gap,
		kit.NewButton(kit.Link, request.Name, func() {
			popup.Close()
			c.load(request, "Opened “"+request.Name+"”")
			loop.Post(c.Focus)
		}),
		kit.Grow(kit.NewLabel(cmp.Or(request.SkillID, "plain message"), theme.Caption)),
		kit.NewIconButton(kit.IconClose, "Delete "+request.Name, func() {
			kit.Confirm("Delete “"+request.Name+"”?", "The saved request cannot be brought back.", "Delete", func() {
				c.write(func() error { return c.requests.Delete(c.agentID, request.Name) })
				c.listSaved(list, popup)
			})
		}),
	).Pad(2, 2)
}
