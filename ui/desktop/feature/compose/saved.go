package compose

import (
	"context"
	"slices"
	"strings"

	"a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// savedPanel lists the saved requests, and saves the one on screen under a name.
type savedPanel struct {
	composer *Composer
	popup    *kit.Popup
	name     *kit.Input
	list     *kit.Box
	saved    []agents.Draft
}

// ShowSaved opens the panel of saved requests.
func (d *DraftStore) ShowSaved() {
	c := d.composer
	p := &savedPanel{composer: c, name: kit.NewInput("Name this request"), list: kit.Column(2)}
	p.name.OnSubmitted = p.save

	_, err := c.editor().storableDraft()
	problem := kit.Column(0, kit.ErrorNotice(err))

	list := kit.NewScroll(p.list).WithMaxHeight(280)
	saveRow := kit.Row(theme.Spacing, kit.Grow(p.name), kit.NewButton(kit.Primary, "Save request", p.save))
	content := kit.Column(10, list, problem, saveRow).Pad(12, 12)

	var anchor kit.View = c.box.add
	if c.UsesPanel() {
		anchor = c.panel.Last()
	}

	p.popup = kit.ShowPopupBelow(anchor, content, 360)
	p.reload()
}

func (p *savedPanel) save() {
	c := p.composer
	name := strings.TrimSpace(p.name.Text())
	p.name.SetInvalid(name == "")

	draft, err := c.editor().storableDraft() // The panel shows the error already.
	if name == "" || err != nil {
		return
	}

	draft.Name = name
	store := func() {
		c.Drafts.write(func() error { return c.bench.Drafts.Save(c.Drafts.agentID, draft) })
		c.notice.tell("Saved as “" + name + "”")
		p.popup.Close()
	}

	isTaken := slices.ContainsFunc(p.saved, func(other agents.Draft) bool { return other.Name == name })
	if !isTaken {
		store()
		return
	}

	const consequence = "The request already saved under this name cannot be brought back."
	kit.Confirm("Replace “"+name+"”?", consequence, "Replace", store)
}

// reload reads the saved requests, after any write that is waiting.
func (p *savedPanel) reload() {
	c := p.composer

	c.Drafts.jobs.Add(func(context.Context) func() {
		saved, err := c.bench.Drafts.Saved(c.Drafts.agentID)

		return func() { p.show(saved, err) }
	})
}

func (p *savedPanel) show(saved []agents.Draft, err error) {
	p.saved = saved

	rows := []kit.View{kit.NewLabel("SAVED REQUESTS", theme.Section), kit.ErrorNotice(err)}
	for _, draft := range saved {
		rows = append(rows, p.row(draft))
	}

	if len(saved) == 0 {
		rows = append(rows, kit.NewLabel("None yet", theme.MutedBody))
	}

	p.list.Set(rows...)
}

func (p *savedPanel) row(draft agents.Draft) kit.View {
	skill := draft.SkillID
	if skill == "" {
		skill = "plain message"
	}

	return kit.Row(theme.Spacing,
		kit.NewButton(kit.Link, draft.Name, func() { p.open(draft) }),
		kit.Grow(kit.NewLabel(skill, theme.Caption)),
		kit.NewIconButton(kit.IconClose, "Delete "+draft.Name, func() { p.confirmDelete(draft.Name) }),
	).Pad(2, 2)
}

func (p *savedPanel) open(draft agents.Draft) {
	p.popup.Close()
	p.composer.Fill.draft(draft, "Opened “"+draft.Name+"”")
	loop.Post(p.composer.Focus)
}

func (p *savedPanel) confirmDelete(name string) {
	c := p.composer

	kit.Confirm("Delete “"+name+"”?", "The saved request cannot be brought back.", "Delete", func() {
		c.Drafts.write(func() error { return c.bench.Drafts.Delete(c.Drafts.agentID, name) })
		p.reload()
	})
}
