package checks

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/check"
	"a2adesk/core/connect/client"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

var (
	passedBadge  = kit.Badge{Icon: kit.IconCheck, Word: "Passed", Color: theme.OK}
	skippedBadge = kit.Badge{Icon: kit.IconRing, Word: "Skipped", Color: theme.Muted}
	outcomes     = []check.Outcome{check.Failed, check.Skipped, check.Passed}
	listTitles   = []string{"Problems", "Skipped", "Passed"}
)

// resultsPane lists the problems, or the trials without any, beside the one that is selected.
type resultsPane struct {
	*kit.Split
	view   *View
	found  client.Found
	now    check.Progress
	which  *kit.Switch
	filter *kit.Input
	list   *kit.List
	rows   *kit.Box
	detail *kit.Box

	// items have no finding unless they are problems.
	items []check.Problem
	// picked is the item whose detail is on show, and chosen is set if the user picked it.
	picked itemKey
	chosen bool
}

type itemKey struct{ rule, subject, pointer, message string }

func keyOf(p check.Problem) itemKey {
	return itemKey{p.Result.Rule.ID, p.Result.Subject, p.Pointer, p.Message}
}

func newResultsPane(v *View) *resultsPane {
	p := &resultsPane{view: v, filter: kit.NewInput("Filter by rule, place or words"), rows: kit.Column(0), detail: kit.Column(0)}
	p.which = kit.NewSwitch(kit.Tab, listTitles, func(int) { p.show(p.now) })
	p.filter.OnChanged = func(string) { p.show(p.now) }
	p.list = kit.NewList(p.draw)
	p.list.RowHeight = 50
	p.list.Inset = theme.Gap

	p.list.OnPicked = func(i int) {
		p.chosen = true
		p.pick(i)
	}

	left := kit.Column(0, kit.Row(0, p.which).Pad(theme.Margin, 0).Ruled(kit.Bottom), kit.Column(0, p.filter).Pad(theme.Margin, theme.Gap), kit.Grow(p.rows))
	p.Split = kit.SideBySide("checks", left, p.detail, 480, 320, 380)
	return p
}

func (p *resultsPane) reset(found client.Found) {
	p.found = found
	p.picked = itemKey{}
	p.chosen = false
	p.which.Select(0)
	p.show(check.Progress{})
}

func (p *resultsPane) show(now check.Progress) {
	p.now = now
	p.items = nil
	for i, outcome := range outcomes {
		var items []check.Problem
		if outcome == check.Failed {
			items = now.Problems()
		} else {
			for _, result := range now.Having(outcome) {
				items = append(items, check.Problem{Result: result})
			}
		}

		p.which.Button(i).SetLabel(human.Tally(listTitles[i], len(items)))
		if i == p.which.Selected() {
			p.items = slices.DeleteFunc(items, func(item check.Problem) bool { return !p.matches(item) })
		}
	}

	p.list.SetCount(len(p.items))
	if len(p.items) == 0 {
		p.picked = itemKey{}
		p.rows.Set(p.blank())
		p.detail.Set()
		return
	}

	p.rows.Set(kit.Grow(p.list))
	p.pick(max(slices.IndexFunc(p.items, func(item check.Problem) bool { return p.chosen && keyOf(item) == p.picked }), 0))
}

func (p *resultsPane) matches(item check.Problem) bool {
	title, facts := wordsOf(item)
	text := strings.ToLower(title + " " + facts + " " + string(item.Severity) + " " + string(item.Result.Group))
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(p.filter.Text())), func(word string) bool { return !strings.Contains(text, word) })
}

func (p *resultsPane) blank() kit.View {
	switch tally := check.Count(p.now.Report); {
	case !p.now.Over:
		return kit.Blank("Checking…", "")
	case p.filter.Text() != "":
		return kit.Blank("Nothing matches", "")
	case p.which.Selected() > 0:
		return kit.Blank("None", "")
	case tally.Skipped > 0:
		return kit.Blank("No problems found", human.Count(tally.Passed, "check")+" passed, and "+human.Number(tally.Skipped)+" could not be tried.")
	default:
		return kit.Blank("No problems found", human.Count(tally.Passed, "check")+" passed.")
	}
}

func badgeOf(item check.Problem) kit.Badge {
	return map[check.Outcome]kit.Badge{check.Failed: kit.SeverityBadge(item.Severity), check.Skipped: skippedBadge, check.Passed: passedBadge}[item.Result.Outcome()]
}

// wordsOf gives an item's two lines.
func wordsOf(item check.Problem) (title, facts string) {
	result := item.Result
	join := func(texts ...string) string {
		return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), " · ")
	}
	switch {
	case item.Message != "":
		return item.Message, join(item.Rule, item.Place())
	case result.Group == check.Suite || result.Group == check.Contract && result.Subject != "":
		return result.Subject, join(string(result.Group), cmp.Or(result.Skipped, human.Duration(result.Took)))
	}

	return result.Rule.Demand, join(result.Subject, cmp.Or(result.Skipped, result.Rule.ID))
}

func (p *resultsPane) draw(pen *kit.Pen, i int, r kit.Rect) {
	title, facts := wordsOf(p.items[i])
	pen.Marked(r, badgeOf(p.items[i]), title, facts)
}

func (p *resultsPane) pick(index int) {
	p.list.Select(index)
	if keyOf(p.items[index]) != p.picked {
		p.picked = keyOf(p.items[index])
		p.showDetail(p.items[index])
	}
}
