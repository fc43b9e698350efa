// Package cardeditor is the page on which a card is written.
package cardeditor

import (
	"context"
	"strings"
	"sync/atomic"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/serve/cardedit"
	"a2adesk/core/serve/local"
	"a2adesk/core/workbench"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// The ways to edit.
const (
	asForm = iota
	asJSON
)

// Page edits one card. Its text is the truth: the form writes it after each edit.
type Page struct {
	*kit.Box
	bench  *workbench.Workbench
	served func(agentID string)

	draft  workbench.CardDraft
	review cardedit.Review

	ways     *kit.Switch
	pager    *kit.Select
	convert  *kit.Button
	json     *kit.Input
	notice   *kit.Box
	body     *kit.Box
	findings *kit.Box
	// page is the one that is shown, of a long card. Stale is set while the body waits to be drawn again.
	page  int
	stale bool

	pause loop.Timer
	jobs  loop.Queue
	edits atomic.Int64
}

// New opens the draft, or else the first template. Served is called with the agent that mocks the card.
func New(bench *workbench.Workbench, served func(agentID string)) *Page {
	p := &Page{bench: bench, served: served, notice: kit.Column(0).PadEach(0, theme.Margin, theme.Gap, theme.Margin), body: kit.Column(0), findings: kit.Column(0)}
	p.ways = kit.NewSwitch(kit.Segment, []string{"Form", "JSON"}, p.switchTo).Starting(asForm)
	p.pager = kit.Hidden(kit.NewSelect(p.redraw))
	p.convert = kit.Hidden(kit.NewButton(kit.Link, "Convert to 1.0", p.toV1))
	var start *kit.Button
	start = kit.NewButton(kit.Secondary, "Start from…", func() { kit.ShowMenu(start, p.sources()...) })
	editor := kit.Column(0, kit.Row(theme.Gap, p.ways, p.pager, kit.Spacer(), p.convert).Pad(theme.Margin, 8).AtLeast(theme.ControlHeight+16), p.notice, kit.Grow(p.body))
	p.Box = kit.Column(0,
		kit.Row(theme.Gap, kit.NewLabel("Card editor", theme.Title), kit.Spacer(), start,
			kit.NewButton(kit.Secondary, "Save…", p.Save), kit.NewButton(kit.Primary, "Serve as a mock", p.Serve)).Pad(theme.Margin, 10).Ruled(kit.Bottom),
		kit.Grow(kit.SideBySide("editor", editor, p.findings, 700, 340, 260).Even()))

	p.jobs.Add(func(context.Context) func() {
		draft, found, err := bench.CardDrafts().Load("card")
		if !found {
			draft.Text = cardedit.Templates()[0].Doc.Indented()
		}

		return func() {
			p.draft = draft
			p.notice.Set(kit.Problem(err))
			p.redraw(0)
		}
	})

	return p
}

func (p *Page) edited(text string) {
	p.draft.Text = text
	p.edits.Add(1)
	p.pause.Start(150*time.Millisecond, func() { p.check(func() {}) })
}

// Flush keeps what was typed a moment ago.
func (p *Page) Flush() { p.pause.Flush() }

// check keeps the draft and shows its findings, and then calls back unless it has been edited since.
func (p *Page) check(then func()) {
	p.pause.Stop()
	draft := p.draft
	edits := p.edits.Load()
	p.jobs.Add(func(context.Context) func() {
		if edits != p.edits.Load() { // A long card is typed into faster than it is checked, and the last edit has its own check.
			return nil
		}

		err := p.bench.CardDrafts().Save("card", draft)
		review := cardedit.Check(draft.Text)
		return func() {
			if err != nil {
				p.notice.Set(kit.Problem(err))
			}

			if draft.Text == p.draft.Text {
				p.review = review
				p.convert.SetShown(review.Outdated)
				p.showFindings()
				if p.stale {
					p.draw()
				}

				then()
			}
		}
	})
}

func (p *Page) say(message, hint string, details []string, actions ...kit.View) {
	dismiss := kit.NewButton(kit.Link, "Dismiss", func() { p.notice.Set() })
	p.notice.Set(kit.Notice(&fault.Fault{Message: message, Hint: hint, Details: details}, theme.Accent, append(actions, dismiss)...))
}

// Save asks where to write the card.
func (p *Page) Save() {
	kit.SaveFile("agent-card.json", strings.TrimRight(p.draft.Text, "\n")+"\n", func(path string) { p.say("Saved to "+path, "", nil) })
}

// Serve mocks the card, in place of its last mock if that is still in the list.
func (p *Page) Serve() {
	p.check(func() {
		review := p.review
		id := p.draft.MockID
		p.notice.Set(kit.Problem(review.Err))
		if review.Err != nil {
			return
		}

		p.jobs.Add(func(ctx context.Context) func() {
			last, isListed := p.bench.Local(id)
			if !isListed {
				id = ""
			}

			last.Spec.Kind = local.Mock
			last.Spec.Card = review.Doc
			agent, err := p.bench.StartLocal(ctx, id, last.Spec)
			return func() {
				p.notice.Set(kit.Problem(err))
				if err == nil {
					p.draft.MockID = agent.ID
					p.check(func() {})
					p.served(agent.ID)
				}
			}
		})
	})
}
