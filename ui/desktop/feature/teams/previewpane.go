package teams

import (
	"context"

	"a2adesk/core/team"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// previewPane shows who would get the follow-up that is in the box, as it is typed.
type previewPane struct {
	*kit.Scroll
	page    *Page
	jobs    loop.Queue
	graph   *graph
	problem *kit.Box
}

func newPreviewPane(page *Page) *previewPane {
	const help = "This is who gets what is in the box. A step that stands by runs again only if its input changes."

	p := &previewPane{page: page, graph: newGraph(page, func(string) {}), problem: kit.Column(0)}

	edit := kit.NewButton(kit.Link, "Edit the plan in a new conversation", page.repeatConversation)
	footer := kit.Column(10, kit.NewText(help, theme.Caption), kit.Row(0, edit), p.problem).Pad(theme.Margin, 12)
	p.Scroll = kit.NewScroll(kit.Column(0, p.graph, kit.Separator(), footer))

	return p
}

func (p *previewPane) redraft() {
	page := p.page
	previous, _ := page.previousTurn()
	if previous == nil {
		return
	}

	turn := team.Turn{
		Team:        page.saved.Team,
		Previous:    previous,
		Text:        page.composer.text(),
		Environment: page.bench.TeamEnvironment(),
		Roster:      page.roster,
	}

	p.jobs.Replace(func(context.Context) func() {
		view, err := turn.Preview()

		return func() {
			p.graph.showPlan(&view, "")
			p.problem.Set(kit.ErrorNotice(err))
		}
	})
}
