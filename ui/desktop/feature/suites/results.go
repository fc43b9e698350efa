package suites

import (
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/workbench/requests"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/code"
	"a2adesk/ui/desktop/view/code/syntax"
)

const (
	help = "A case is a request with what you expect of it. Save one from a composer with " +
		"“Save request”, choose “Save as a test” on a conversation, or write one like this."

	example = `cases:
  - name: Three nights in Seattle
    skill: search-hotels
    data:
      city: Seattle
    expect:
      text: nights in Seattle
      within: 5s`
)

// resultsPane lists a file's cases as they are on disk, above the last verdict of the selected one.
type resultsPane struct {
	*kit.Box
	page *Page

	file  *requests.File
	tally *kit.Label
	list  *kit.List
	// listed is the pane's content for a file that has cases.
	listed kit.View
	detail *kit.Box

	selected requests.Ref
	// isChosen is set once the user has selected a case. Until then, the first that failed is selected.
	isChosen bool
	shown    detailKey
}

// detailKey is all that the detail depends on.
type detailKey struct {
	ref       requests.Ref
	mark      mark
	ended     time.Time
	failure   string
	isRunning bool
}

func newResultsPane(page *Page) *resultsPane {
	r := &resultsPane{page: page, tally: kit.NewLabel("", theme.Caption), detail: kit.Column(theme.Spacing)}

	r.list = kit.NewList(r.drawRow)
	r.list.RowHeight = kit.TallRowHeight
	r.list.Inset = theme.Spacing
	r.list.OnPicked = func(i int) { page.showCase(r.file.Cases[i].Ref) }
	r.list.Menu = func(i int) []kit.MenuItem { return page.feature.menu(row{ref: r.file.Cases[i].Ref, kind: caseRow}) }

	heading := kit.Row(theme.Spacing, kit.NewLabel("RESULTS", theme.Section), kit.Grow(r.tally)).Pad(theme.Margin, 10)
	detail := kit.NewScroll(r.detail.Pad(theme.Margin, 12))

	r.listed = kit.Grow(kit.Stacked("suite-results", kit.Column(0, heading, kit.Grow(r.list)), detail, 340, 120))
	r.Box = kit.Column(0)

	return r
}

func (r *resultsPane) catchUp() {
	f := r.page.feature

	if file := f.index.files[r.page.name]; file != r.file {
		r.file = file
		r.Set(r.content())
	}
	if r.file == nil || len(r.file.Cases) == 0 {
		return
	}

	cases := r.file.Cases
	index := slices.IndexFunc(cases, func(c requests.Case) bool { return c.Ref == r.selected })
	if index < 0 || !r.isChosen {
		index = max(slices.IndexFunc(cases, func(c requests.Case) bool { return f.markOfCase(c) == failedMark }), 0)
	}

	r.list.SetCount(len(cases))
	r.tally.SetText(r.describeTally())
	r.showDetail(cases[index])

	if index != r.list.Selected() {
		r.list.Select(index)
		r.list.Reveal(index)
	}
}

func (r *resultsPane) content() kit.View {
	switch {
	case r.file == nil:
		return nil
	case r.file.Problem != nil:
		return kit.EmptyState("This file cannot be read", human.Line(requests.Explain(r.file.Problem), 300))
	case len(r.file.Cases) > 0:
		return r.listed
	default:
		return kit.Column(10,
			kit.NewText("This suite has no cases yet", theme.Strong),
			kit.NewText(help, theme.MutedBody),
			code.NewViewer(syntax.YAML, example),
		).Pad(theme.Margin, 14)
	}
}

func (r *resultsPane) describeTally() string {
	f := r.page.feature

	counts := map[mark]int{}
	for _, c := range r.file.Cases {
		counts[f.markOfCase(c)]++
	}

	parts := []string{human.Count(len(r.file.Cases), "case")}
	for _, m := range []mark{passedMark, failedMark} {
		if counts[m] > 0 {
			parts = append(parts, human.Number(counts[m])+" "+strings.ToLower(markBadges[m].Label))
		}
	}
	if name := f.index.in.Name; name != "" {
		parts = append(parts, "in "+human.Line(name, 30))
	}

	return strings.Join(parts, " · ")
}

func (r *resultsPane) drawRow(pen *kit.Pen, index int, area kit.Rect) {
	if r.file == nil || index >= len(r.file.Cases) {
		return
	}

	f := r.page.feature
	c := r.file.Cases[index]
	m := f.markOfCase(c)
	verdict := f.index.verdicts[c.Ref]

	details := markBadges[m].Label
	switch {
	case m == failedMark && len(verdict.Findings) > 0:
		details = verdict.Findings[0].Message
	case m == passedMark:
		details += " · " + human.Duration(verdict.Took) + " · " + human.Age(time.Since(verdict.Ended))
	}

	pen.IconRow(area, markBadges[m], c.Name, details)
}

func (r *resultsPane) showDetail(c requests.Case) {
	f := r.page.feature
	verdict := f.index.verdicts[c.Ref]
	failure := f.runner.failureOf(c.Ref)

	key := detailKey{ref: c.Ref, mark: f.markOfCase(c), ended: verdict.Ended, isRunning: f.IsRunning()}
	if failure.Err != nil {
		key.failure = failure.Err.Error()
	}
	if key == r.shown {
		return
	}
	r.shown = key

	name := kit.NewText(human.Line(c.Name, 200), theme.Strong)
	views := []kit.View{kit.Row(theme.Spacing, kit.NewPill(markBadges[key.mark]), kit.Grow(name)).AlignTop()}

	run := kit.NewButton(kit.Link, "Run this case", func() { r.page.saveAndRun(c.Ref) })
	run.SetEnabled(!key.isRunning)
	links := kit.Flow(14, run, kit.NewButton(kit.Link, "Open in the composer", func() { f.openInComposer(c.Ref) }))

	if len(verdict.Runs) > 0 {
		last := verdict.Runs[len(verdict.Runs)-1]
		links.Add(kit.NewButton(kit.Link, "Show the conversation", func() { f.host.ShowRun(last) }))
	}
	views = append(views, links)

	if failure.Err != nil {
		retry := func() { r.page.saveAndRun(failure.Target) }
		views = append(views, f.errorNotice(failure.Err, failure.AgentID, retry))
	} else if key.mark == failedMark {
		for _, found := range verdict.Findings {
			views = append(views, findingCard(found))
		}
	}

	r.detail.Set(views...)
}

// findingCard shows what the agent gave in place of the fix, which is the same for every case.
func findingCard(found finding.Finding) kit.View {
	found.Fix = ""
	card := kit.FindingCard(found)

	if found.Evidence != "" {
		evidence := kit.NewText(human.Line(found.Evidence, 600), theme.Code)
		card.Add(kit.Row(theme.Spacing, kit.NewLabel("Seen", theme.Caption), kit.Grow(evidence)).AlignTop())
	}
	return card
}
