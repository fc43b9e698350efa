package teams

import (
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// header is the row above a team's page.
type header struct {
	row *kit.Box

	title          *kit.Label
	subtitle       *kit.Label
	runEnvironment *kit.Pill
	overlapsButton *kit.Button
	newButton      *kit.Button
	membersButton  *kit.Button
	presentButton  *kit.Button
	menuButton     *kit.IconButton
}

func newHeader(p *Page) *header {
	h := &header{
		title:          kit.NewLabel("", theme.Title),
		subtitle:       kit.NewLabel("", theme.MutedBody),
		runEnvironment: kit.NewEnvironmentPill(),
		overlapsButton: kit.NewButton(kit.Link, "", p.showMembers).WithIcon(kit.IconAlert),
		newButton:      kit.NewButton(kit.Secondary, "New", p.NewConversation),
		membersButton:  kit.NewButton(kit.Secondary, "Specialists", p.showMembers),
		presentButton:  kit.NewButton(kit.Secondary, "", p.host.TogglePresenting),
	}
	h.menuButton = kit.NewIconButton(kit.IconMore, "More for this team", func() {
		kit.ShowMenu(h.menuButton, p.Menu()...)
	})

	about := kit.Row(theme.Spacing, h.title, h.runEnvironment, h.subtitle, h.overlapsButton)
	h.row = kit.Row(theme.Spacing, kit.Grow(about), h.newButton, h.membersButton, h.presentButton, h.menuButton)
	h.row.PadEach(10, 12, 10, theme.Margin)

	return h
}

func (h *header) refresh(p *Page) {
	name, _, _ := p.Current()
	h.title.SetText(name)

	ranIn := ""
	if p.thread != nil {
		ranIn = p.thread.newest.summary.Environment
	}
	h.runEnvironment.SetEnvironment(ranIn, p.environment.Workspace.IsProduction(ranIn))

	h.overlapsButton.SetShown(p.overlaps != nil && !p.isPresenting)
	h.newButton.SetShown(p.thread != nil && p.canRun())
	h.membersButton.SetShown(p.canRun() && !p.isPresenting)
	h.presentButton.SetShown(p.thread != nil || p.canRun() || p.isPresenting)

	if p.isPresenting {
		h.presentButton.SetLabel("Leave (Esc)")
	} else {
		h.presentButton.SetLabel("Present")
	}
}
