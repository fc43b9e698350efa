package compose

import (
	"cmp"
	"context"
	"strings"
	"time"

	"a2adesk/core/agents"
	"a2adesk/core/fault"
	"a2adesk/core/human"
	"a2adesk/ui/kit"
	"a2adesk/ui/loop"
	"a2adesk/ui/theme"
)

// footer is the row of buttons under the editor.
type footer struct {
	*kit.Box
	composer     *Composer
	hint         *kit.Label
	anyway, fill *kit.Button
	save         *kit.Button
	// samples counts the clicks on Fill sample, so that each gives another.
	samples uint64
}

func newFooter(c *Composer) *footer {
	f := &footer{composer: c, hint: kit.NewLabel("", theme.Caption)}
	f.anyway = kit.NewButton(kit.SmallLink, "Send anyway", func() { c.send(true) })
	f.fill = kit.NewButton(kit.Secondary, "Fill sample", c.FillSample)
	f.save = kit.NewButton(kit.Secondary, "Save", c.ShowSaved)
	f.Box = kit.Row(theme.Gap, kit.NewButton(kit.Primary, "Send", c.Send), kit.Grow(kit.Column(0, f.hint, kit.Row(0, f.anyway))), f.fill, f.save).
		Pad(theme.Margin, 5).AtLeast(51).Ruled(kit.Top)
	return f
}

func (f *footer) refresh(e *editor) {
	problems := e.problems()
	if f.anyway.SetShown(problems > 0); problems > 0 {
		f.hint.SetText(human.Count(problems, "problem"))
	} else {
		f.hint.SetText(kit.ShortcutKey + " Enter")
	}
	f.fill.SetShown(e.schema != nil)
}

// FillSample fills the form with a value that passes the schema.
func (c *Composer) FillSample() {
	e, seed := c.editor(), c.footer.samples
	if e.schema == nil {
		return
	}
	c.footer.samples++
	loop.Go(func(context.Context) func() {
		value, err := e.schema.Sample(seed, time.Now())
		return func() {
			if err != nil {
				c.report(fault.New(fault.CardInvalid, "No sample could be made: %v", err).WithHint("The schema may ask for something impossible."))
				return
			}
			request := e.request()
			if request.Data, request.Typed = value.Indented(), nil; e.mode == textMode {
				request.Mode = string(formMode)
			}
			c.load(request, "Filled in a sample")
		}
	})
}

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
