package taps

import (
	"context"
	"slices"

	"a2adesk/core/base/human"
	"a2adesk/core/serve/tap/faults"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// faultList lists a tap's faults, each with its switch and its hits.
type faultList struct {
	*kit.Box
	page   *Page
	rows   *kit.Box
	status *kit.Box
	add    *kit.Button

	// shown is what the rows were made from. They stay while only the hits or the switches change.
	shown    []faults.Rule
	switches []*kit.Button
	hits     []*kit.Label
}

func newFaultList(p *Page) *faultList {
	const help = "A fault makes chosen calls go wrong, to show how their callers cope. " +
		"Each such call is marked as injected."

	l := &faultList{page: p, rows: kit.Column(6), status: kit.Column(0)}
	l.add = kit.NewButton(kit.Secondary, "Add a fault…", func() { showFaultForm(p) })
	l.Box = kit.Column(10, kit.NewText(help, theme.MutedBody), l.rows, l.status, kit.Flow(0, l.add)).Pad(theme.Margin, 14)

	return l
}

func (p *Page) showFaults() {
	p.faults.status.Set()
	kit.ShowPopupBelow(p.header.faults, p.faults.Box, popupWidth)
}

func isSameFault(a, b faults.Rule) bool {
	a.IsOff = b.IsOff
	return a == b
}

func (l *faultList) refresh() {
	p := l.page
	rules := p.state.Faults
	l.add.SetEnabled(p.mayChange() && len(p.state.Agents) > 0)

	if !slices.EqualFunc(l.shown, rules, isSameFault) {
		l.rebuild(rules)
	}

	for i, rule := range rules {
		label := "On"
		if rule.IsOff {
			label = "Off"
		}

		l.switches[i].SetLabel(label)
		l.switches[i].SetOn(!rule.IsOff)
		l.switches[i].SetEnabled(p.mayChange())

		if i < len(p.state.Hits) {
			l.hits[i].SetText(human.Count(p.state.Hits[i], "hit"))
		}
	}
}

func (l *faultList) rebuild(rules []faults.Rule) {
	l.shown = rules
	l.switches = nil
	l.hits = nil

	var rows []kit.View
	for _, rule := range rules {
		toggle := kit.NewButton(kit.Chip, "", func() { l.edit(rule, toggleFault) })
		hits := kit.NewLabel("", theme.Caption)
		remove := kit.NewIconButton(kit.IconClose, "Remove the fault", func() { l.edit(rule, removeFault) })

		l.switches = append(l.switches, toggle)
		l.hits = append(l.hits, hits)

		words := kit.Column(1,
			kit.NewLabel(joinParts(shortName(rule.Agent), shortName(rule.Skill)), theme.Strong),
			kit.NewLabel(rule.String(), theme.MutedBody),
		)
		row := kit.Row(10, kit.FixedWidth(52, kit.Row(0, toggle)), kit.Grow(words), hits, remove)
		rows = append(rows, row.Pad(12, 7).Card())
	}

	l.rows.Set(rows...)
}

func toggleFault(rules []faults.Rule, index int) []faults.Rule {
	rules[index].IsOff = !rules[index].IsOff
	return rules
}

func removeFault(rules []faults.Rule, index int) []faults.Rule {
	return slices.Delete(rules, index, index+1)
}

// edit changes one rule, if the tap still has it.
func (l *faultList) edit(rule faults.Rule, change func([]faults.Rule, int) []faults.Rule) {
	edit := func(rules []faults.Rule) []faults.Rule {
		if index := slices.IndexFunc(rules, func(other faults.Rule) bool { return isSameFault(rule, other) }); index >= 0 {
			return change(rules, index)
		}
		return rules
	}

	l.page.editFaults(edit, func(err error) { l.status.Set(kit.ErrorNotice(err)) })
}

// editFaults changes the rules as they are when its turn comes, so that quick clicks do not undo one another.
func (p *Page) editFaults(edit func([]faults.Rule) []faults.Rule, done func(error)) {
	p.change(func(context.Context) error {
		state, _ := p.bench.Taps.Get(p.id)
		return p.bench.Taps.SetFaults(p.id, edit(slices.Clone(state.Faults)))
	}, done)
}
