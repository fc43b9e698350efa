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

// rowHeight fits a badge and two lines of text.
const rowHeight = 50

var (
	passedBadge  = kit.Badge{Icon: kit.IconCheck, Label: "Passed", Color: theme.Success}
	knownBadge   = kit.Badge{Icon: kit.IconRing, Label: "In the baseline", Color: theme.Muted}
	skippedBadge = kit.Badge{Icon: kit.IconRing, Label: "Skipped", Color: theme.Muted}
)

// The tabs above the list.
const (
	problemsTab = iota
	skippedTab
	passedTab
	knownTab
)

var tabTitles = []string{problemsTab: "Problems", skippedTab: "Skipped", passedTab: "Passed", knownTab: "Baseline"}

// resultsPane lists the problems, or the skipped or passed trials, beside the detail of the selected one.
type resultsPane struct {
	*kit.Split
	view     *View
	found    client.Found
	progress check.Progress

	tabs     *kit.Switch
	filter   *kit.Input
	list     *kit.List
	listArea *kit.Box
	detail   *kit.Box

	// items are the list's rows. That of a skipped or passed trial has no finding.
	items []check.Problem
	// selected is the item whose detail is shown.
	selected       itemKey
	selectedByUser bool
}

// itemKey identifies an item while results arrive and its row moves.
type itemKey struct {
	rule    string
	subject string
	pointer string
	message string
}

func keyOf(item check.Problem) itemKey {
	return itemKey{
		rule:    item.Trial.Rule.ID,
		subject: item.Trial.Subject,
		pointer: item.Pointer,
		message: item.Message,
	}
}

func newResultsPane(v *View) *resultsPane {
	p := &resultsPane{
		view:     v,
		filter:   kit.NewInput("Filter by rule, location or text"),
		listArea: kit.Column(0),
		detail:   kit.Column(0),
	}
	p.tabs = kit.NewSwitch(kit.Tab, tabTitles, func(int) { p.show(p.progress) })
	p.filter.OnChanged = func(string) { p.show(p.progress) }

	p.list = kit.NewList(p.drawRow)
	p.list.RowHeight = rowHeight
	p.list.Inset = theme.Spacing
	p.list.OnPicked = func(i int) {
		p.selectedByUser = true
		p.selectRow(i)
	}

	tabRow := kit.Row(0, p.tabs).Pad(theme.Margin, 0).WithHairlines(kit.Bottom)
	filterRow := kit.Column(0, p.filter).Pad(theme.Margin, theme.Spacing)
	left := kit.Column(0, tabRow, filterRow, kit.Grow(p.listArea))
	p.Split = kit.SideBySide("checks", left, p.detail, 480, 320, 380)

	return p
}

// reset empties the pane for a new check of a card.
func (p *resultsPane) reset(found client.Found) {
	p.found = found
	p.selected = itemKey{}
	p.selectedByUser = false
	p.tabs.Select(0)
	p.show(check.Progress{})
}

func (p *resultsPane) show(progress check.Progress) {
	p.progress = progress
	p.items = nil
	for i := range tabTitles {
		items := itemsOfTab(progress, i)
		p.tabs.Button(i).SetShown(i != knownTab || len(items) > 0)
		p.tabs.Button(i).SetLabel(human.LabelWithCount(tabTitles[i], len(items)))
		if i == p.tabs.Selected() {
			p.items = slices.DeleteFunc(items, func(item check.Problem) bool { return !p.matchesFilter(item) })
		}
	}

	p.list.SetCount(len(p.items))
	if len(p.items) == 0 {
		p.selected = itemKey{}
		p.listArea.Set(p.emptyView())
		p.detail.Set()
		return
	}

	p.listArea.Set(kit.Grow(p.list))
	p.selectRow(p.rowToSelect())
}

func itemsOfTab(progress check.Progress, tab int) []check.Problem {
	switch tab {
	case problemsTab:
		return progress.Problems()
	case knownTab:
		return progress.KnownProblems()
	case skippedTab:
		return itemsWithOutcome(progress, check.Skipped)
	default:
		return itemsWithOutcome(progress, check.Passed)
	}
}

func itemsWithOutcome(progress check.Progress, outcome check.Outcome) []check.Problem {
	var items []check.Problem
	for _, result := range progress.TrialsWithOutcome(outcome) {
		items = append(items, check.Problem{Trial: result})
	}

	return items
}

// rowToSelect returns the row of the item that the user selected if it is still listed, or else the first.
func (p *resultsPane) rowToSelect() int {
	if !p.selectedByUser {
		return 0
	}

	for i, item := range p.items {
		if keyOf(item) == p.selected {
			return i
		}
	}

	return 0
}

// matchesFilter reports whether an item has every word of the filter.
func (p *resultsPane) matchesFilter(item check.Problem) bool {
	title, subtitle := describeItem(item)
	text := strings.ToLower(title + " " + subtitle + " " + string(item.Severity) + " " + string(item.Trial.Group))

	for word := range strings.FieldsSeq(strings.ToLower(p.filter.Text())) {
		if !strings.Contains(text, word) {
			return false
		}
	}

	return true
}

// emptyView says why the list has no rows.
func (p *resultsPane) emptyView() kit.View {
	switch {
	case !p.progress.Finished:
		return kit.EmptyState("Checking…", "")
	case p.filter.Text() != "":
		return kit.EmptyState("Nothing matches", "")
	case p.tabs.Selected() > 0:
		return kit.EmptyState("None", "")
	}

	tally := check.Count(p.progress.Report)
	summary := human.Count(tally.Passed, "check") + " passed"
	if tally.Skipped > 0 {
		summary += ", and " + human.Number(tally.Skipped) + " could not be run"
	}

	if tally.Known > 0 {
		return kit.EmptyState("No new problems", "The baseline has "+human.Count(tally.Known, "problem")+".")
	}

	return kit.EmptyState("No problems found", summary+".")
}

func itemBadge(item check.Problem) kit.Badge {
	switch {
	case item.Message != "":
		return kit.SeverityBadge(item.Severity)
	case item.Trial.Outcome() == check.Skipped:
		return skippedBadge
	default:
		return passedBadge
	}
}

// describeItem returns the two lines of an item's row.
func describeItem(item check.Problem) (title, subtitle string) {
	if item.Message != "" {
		return item.Message, joinNonEmpty(item.Rule, item.Location())
	}

	result := item.Trial
	isContractCase := result.Group == check.Contract && result.Subject != ""
	if isContractCase || result.Group == check.Suite {
		note := cmp.Or(result.Skipped, human.Duration(result.Took))
		return result.Subject, joinNonEmpty(string(result.Group), note)
	}

	note := cmp.Or(result.Skipped, result.Rule.ID)
	return result.Rule.Demand, joinNonEmpty(result.Subject, note)
}

func joinNonEmpty(first, second string) string {
	switch {
	case first == "":
		return second
	case second == "":
		return first
	default:
		return first + " · " + second
	}
}

func (p *resultsPane) drawRow(pen *kit.Pen, i int, r kit.Rect) {
	item := p.items[i]
	title, subtitle := describeItem(item)
	pen.IconRow(r, itemBadge(item), title, subtitle)
}

func (p *resultsPane) selectRow(index int) {
	p.list.Select(index)

	item := p.items[index]
	if key := keyOf(item); key != p.selected {
		p.selected = key
		p.showDetail(item)
	}
}
