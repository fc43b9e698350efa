// Package cardeditor is the page on which the user writes a card.
package cardeditor

import (
	"context"
	"strings"
	"sync/atomic"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/cardedit"
	"a2adesk/core/serve/local"
	"a2adesk/core/workbench"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/code"
	"a2adesk/ui/desktop/view/code/syntax"
)

// The editing modes, in the order of their switch.
const (
	formMode = iota
	jsonMode
)

const (
	draftKey = "card"
	// checkDelay is how long typing must pause before the draft is saved and checked.
	checkDelay = 150 * time.Millisecond
	// delayPerKilobyte makes a long card wait longer, since checking it takes the processor from the next keys.
	delayPerKilobyte = time.Millisecond / 2
)

// Page edits one card. The draft's text is the source of truth, and the form rewrites it after each edit.
type Page struct {
	*kit.Box
	bench    *workbench.Workbench
	onServed func(agentID string)

	draft  workbench.CardDraft
	review cardedit.Review

	mode     *kit.Switch
	pager    *kit.Select
	convert  *kit.Button
	json     *code.Editor
	notice   *kit.Box
	body     *kit.Box
	findings *kit.Box
	// pageIndex says which page of a long card the form shows.
	pageIndex int
	// needsRebuild is set while the body waits for a check to finish before it is rebuilt.
	needsRebuild bool

	checkTimer loop.Timer
	jobs       loop.Queue
	editCount  atomic.Int64
}

// New opens the saved draft, or else the first template. It calls onServed with the agent that mocks the card.
func New(bench *workbench.Workbench, onServed func(agentID string)) *Page {
	p := &Page{
		bench:    bench,
		onServed: onServed,
		notice:   kit.Column(0).PadEach(0, theme.Margin, theme.Spacing, theme.Margin),
		body:     kit.Column(0),
		findings: kit.Column(0),
		json:     code.NewEditor(syntax.JSON, "{}").Frameless(),
	}
	p.json.Check = nil
	p.json.OnChanged = p.recordEdit
	p.mode = kit.NewSwitch(kit.Segment, []string{"Form", "JSON"}, p.switchMode).WithSelected(formMode)
	p.pager = kit.Hidden(kit.NewSelect(p.showPage))
	p.convert = kit.Hidden(kit.NewButton(kit.Link, "Convert to 1.0", p.convertToV1))

	toolbar := kit.Row(theme.Spacing, p.mode, p.pager, kit.Spacer(), p.convert)
	toolbar.Pad(theme.Margin, 8).WithMinHeight(theme.ControlHeight + 16)
	editor := kit.Column(0, toolbar, p.notice, kit.Grow(p.body))
	split := kit.SideBySide("editor", editor, p.findings, 700, 340, 260).WithEvenShare()
	p.Box = kit.Column(0, p.header(), kit.Grow(split))

	p.loadDraft()
	return p
}

func (p *Page) header() kit.View {
	startFrom := kit.NewButton(kit.Secondary, "Start from…", nil)
	startFrom.OnTapped = func() { kit.ShowMenu(startFrom, p.sourceMenu()...) }

	return kit.Row(theme.Spacing,
		kit.NewLabel("Card editor", theme.Title),
		kit.Spacer(),
		startFrom,
		kit.NewButton(kit.Secondary, "Save…", p.Save),
		kit.NewButton(kit.Primary, "Serve as a mock", p.Serve),
	).Pad(theme.Margin, 10).WithHairlines(kit.Bottom)
}

func (p *Page) loadDraft() {
	p.jobs.Add(func(context.Context) func() {
		draft, found, err := p.bench.CardDrafts().Load(draftKey)
		if !found {
			draft.Text = cardedit.Templates()[0].Doc.Indented()
		}

		return func() {
			p.draft = draft
			p.notice.Set(kit.ErrorNotice(err))
			p.showPage(0)
		}
	})
}

// recordEdit takes the draft's new text, and schedules a check.
func (p *Page) recordEdit(text string) {
	p.draft.Text = text
	p.editCount.Add(1)

	delay := checkDelay + time.Duration(len(text)>>10)*delayPerKilobyte
	p.checkTimer.Start(delay, func() { p.saveAndCheck(nil) })
}

// Flush saves any edit that is still waiting for a pause in typing.
func (p *Page) Flush() { p.checkTimer.Flush() }

// saveAndCheck saves the draft and shows its findings. It then calls onChecked, unless that is nil
// or the draft has been edited meanwhile.
func (p *Page) saveAndCheck(onChecked func()) {
	p.checkTimer.Stop()
	draft := p.draft
	editCount := p.editCount.Load()

	p.jobs.Add(func(context.Context) func() {
		// Edits to a long card come faster than it can be checked. The last edit has its own check.
		if editCount != p.editCount.Load() {
			return nil
		}

		err := p.bench.CardDrafts().Save(draftKey, draft)
		review := cardedit.Check(draft.Text)
		problems := code.FindingProblems(draft.Text, review.Findings)
		if review.Err != nil {
			problems = code.ErrorProblems(draft.Text, review.Err)
		}

		return func() {
			if err != nil {
				p.notice.Set(kit.ErrorNotice(err))
			}
			if draft.Text != p.draft.Text {
				return
			}

			p.showReview(review)
			p.json.WithSchema(review.Form).ShowProblems(draft.Text, problems)
			if onChecked != nil {
				onChecked()
			}
		}
	})
}

func (p *Page) showReview(review cardedit.Review) {
	p.review = review
	p.convert.SetShown(review.Outdated)
	p.showFindings()
	if p.needsRebuild {
		p.rebuildBody()
	}
}

func (p *Page) showNotice(notice *fault.Fault, actions ...kit.View) {
	dismiss := kit.NewButton(kit.Link, "Dismiss", func() { p.notice.Set() })
	actions = append(actions, dismiss)
	p.notice.Set(kit.Notice(notice, theme.Accent, actions...))
}

// Save asks where to write the card.
func (p *Page) Save() {
	text := strings.TrimRight(p.draft.Text, "\n") + "\n"
	kit.SaveFile("agent-card.json", text, func(path string) {
		p.showNotice(&fault.Fault{Message: "Saved to " + path})
	})
}

// Serve mocks the card. It replaces the card's last mock, if that is still in the agent list.
func (p *Page) Serve() {
	p.saveAndCheck(func() {
		p.notice.Set(kit.ErrorNotice(p.review.Err))
		if p.review.Err == nil {
			p.startMock(p.draft.MockID, p.review.Doc)
		}
	})
}

func (p *Page) startMock(mockID string, doc *jsondoc.Value) {
	p.jobs.Add(func(ctx context.Context) func() {
		previous, isListed := p.bench.Local(mockID)
		if !isListed {
			mockID = ""
		}

		spec := previous.Spec
		spec.Kind = local.Mock
		spec.Card = doc
		agent, err := p.bench.StartLocal(ctx, mockID, spec)

		return func() {
			p.notice.Set(kit.ErrorNotice(err))
			if err != nil {
				return
			}

			p.draft.MockID = agent.ID
			p.saveAndCheck(nil)
			p.onServed(agent.ID)
		}
	})
}
