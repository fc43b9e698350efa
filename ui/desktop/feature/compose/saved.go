package compose

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// savedPanel saves the request on show by name, and lists those that are saved.
type savedPanel struct {
	*Composer
	popup   *kit.Popup
	name    *kit.Input
	list    *kit.Box
	outcome *kit.Box
	saved   []agents.Request
}

// ShowSaved opens the panel of saved requests.
func (c *Composer) ShowSaved() {
	p := &savedPanel{Composer: c, name: kit.NewInput("Name this request"), list: kit.Column(2), outcome: kit.Column(0)}
	p.name.OnSubmitted = p.save
	_, err := c.editor().storable()
	p.outcome.Add(kit.Problem(err))
	p.popup = kit.ShowBelow(c.footer.save, kit.Column(10, kit.NewScroll(p.list).UpTo(280), p.outcome,
		kit.Row(theme.Gap, kit.Grow(p.name), kit.NewButton(kit.Primary, "Save request", p.save))).Pad(12, 12), 360)
	p.read()
}

func (p *savedPanel) save() {
	request, err := p.editor().storable() // The panel shows the error already.
	request.Name = strings.TrimSpace(p.name.Text())
	p.name.SetInvalid(request.Name == "")
	if request.Name == "" || err != nil {
		return
	}

	store := func() {
		p.write(func() error { return p.requests.Save(p.agentID, request) })
		p.confirm("Saved as “" + request.Name + "”; Save also lists it")
		p.popup.Close()
	}

	if slices.ContainsFunc(p.saved, func(other agents.Request) bool { return other.Name == request.Name }) {
		kit.Confirm("Replace “"+request.Name+"”?", "The request that has this name now cannot be brought back.", "Replace", store)
	} else {
		store()
	}
}

func (p *savedPanel) read() {
	p.writes.Add(func(context.Context) func() {
		saved, err := p.requests.Saved(p.agentID)
		return func() {
			rows := []kit.View{kit.NewLabel("SAVED REQUESTS", theme.Section), kit.Problem(err)}
			for _, request := range saved {
				rows = append(rows, p.row(request))
			}

			p.saved = saved
			if len(saved) == 0 {
				rows = append(rows, kit.NewLabel("None yet", theme.Quiet))
			}

			p.list.Set(rows...)
		}
	})
}

func (p *savedPanel) row(request agents.Request) kit.View {
	return kit.Row(theme.Gap,
		kit.NewButton(kit.Link, request.Name, func() {
			p.popup.Close()
			p.load(request, "Opened “"+request.Name+"”")
			loop.Post(p.Focus)
		}),
		kit.Grow(kit.NewLabel(cmp.Or(request.SkillID, "plain message"), theme.Caption)),
		kit.NewIconButton(kit.IconClose, "Delete "+request.Name, func() {
			kit.Confirm("Delete “"+request.Name+"”?", "The saved request cannot be brought back.", "Delete", func() {
				p.write(func() error { return p.requests.Delete(p.agentID, request.Name) })
				p.read()
			})
		}),
	).Pad(2, 2)
}
