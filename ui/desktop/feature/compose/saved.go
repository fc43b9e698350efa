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
	saved   []agents.Draft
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
	draft, err := p.editor().storable() // The panel shows the error already.
	draft.Name = strings.TrimSpace(p.name.Text())
	p.name.SetInvalid(draft.Name == "")
	if draft.Name == "" || err != nil {
		return
	}

	store := func() {
		p.write(func() error { return p.bench.Drafts.Save(p.agentID, draft) })
		p.confirm("Saved as “" + draft.Name + "”; Save also lists it")
		p.popup.Close()
	}

	if slices.ContainsFunc(p.saved, func(other agents.Draft) bool { return other.Name == draft.Name }) {
		kit.Confirm("Replace “"+draft.Name+"”?", "The request that has this name now cannot be brought back.", "Replace", store)
	} else {
		store()
	}
}

func (p *savedPanel) read() {
	p.writes.Add(func(context.Context) func() {
		saved, err := p.bench.Drafts.Saved(p.agentID)
		return func() {
			rows := []kit.View{kit.NewLabel("SAVED REQUESTS", theme.Section), kit.Problem(err)}
			for _, draft := range saved {
				rows = append(rows, p.row(draft))
			}

			p.saved = saved
			if len(saved) == 0 {
				rows = append(rows, kit.NewLabel("None yet", theme.Quiet))
			}

			p.list.Set(rows...)
		}
	})
}

func (p *savedPanel) row(draft agents.Draft) kit.View {
	return kit.Row(theme.Gap,
		kit.NewButton(kit.Link, draft.Name, func() {
			p.popup.Close()
			p.load(draft, "Opened “"+draft.Name+"”")
			loop.Post(p.Focus)
		}),
		kit.Grow(kit.NewLabel(cmp.Or(draft.SkillID, "plain message"), theme.Caption)),
		kit.NewIconButton(kit.IconClose, "Delete "+draft.Name, func() {
			kit.Confirm("Delete “"+draft.Name+"”?", "The saved request cannot be brought back.", "Delete", func() {
				p.write(func() error { return p.bench.Drafts.Delete(p.agentID, draft.Name) })
				p.read()
			})
		}),
	).Pad(2, 2)
}
