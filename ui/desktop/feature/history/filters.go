package history

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/history"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// filterBar has a chip for each way to filter the list.
type filterBar struct {
	*kit.Box
	bench     *workbench.Workbench
	onChanged func()

	// base always applies to the list.
	base history.Filter
	// filter is base with the user's choices, apart from the dates.
	filter history.Filter
	// since and until are kept as typed, so that "today" moves on with the clock.
	since string
	until string

	dateChip *kit.Button
}

func newFilterBar(bench *workbench.Workbench, agentID string, onChanged func()) *filterBar {
	base := history.Filter{Agent: agentID}
	f := &filterBar{
		Box:       kit.Flow(6),
		bench:     bench,
		onChanged: onChanged,
		base:      base,
		filter:    base,
	}
	f.dateChip = kit.NewButton(kit.Chip, "Date", f.showDateMenu).WithDropdownArrow()

	if agentID == "" {
		f.Add(f.facetChip(agentFacet))
	}
	f.Add(f.facetChip(stateFacet), f.facetChip(skillFacet), f.dateChip, f.pinnedChip())
	return f
}

func (f *filterBar) current() history.Filter {
	// Both dates were validated when they were typed.
	filter := f.filter
	filter.Since, _, _ = history.ParseTimeRange(f.since, time.Now())
	_, filter.Until, _ = history.ParseTimeRange(f.until, time.Now())
	return filter
}

// isActive reports whether the user has set any filter.
func (f *filterBar) isActive() bool { return f.current() != f.base }

// updateChip shows a new choice on its chip, and reports the change.
func (f *filterBar) updateChip(chip *kit.Button, label string, on bool) {
	chip.SetLabel(human.Line(label, 28))
	chip.SetOn(on)
	f.onChanged()
}

func (f *filterBar) pinnedChip() *kit.Button {
	chip := kit.NewButton(kit.Chip, "Pinned", nil).WithIcon(kit.IconPin)
	chip.OnTapped = func() {
		f.filter.Pinned = !f.filter.Pinned
		chip.SetOn(f.filter.Pinned)
		f.onChanged()
	}
	return chip
}

// facet is a property of a run by whose value the list can be filtered.
type facet struct {
	name string
	get  func(*run.Summary) (value, label string)
	set  func(filter *history.Filter, value string)
}

var (
	agentFacet = facet{
		name: "Agent",
		get:  func(s *run.Summary) (string, string) { return cmp.Or(s.AgentID, s.Agent), s.Agent },
		set:  func(filter *history.Filter, agent string) { filter.Agent = agent },
	}
	stateFacet = facet{
		name: "State",
		get:  func(s *run.Summary) (string, string) { return string(s.State), kit.StateBadge(s.State).Label },
		set:  func(filter *history.Filter, state string) { filter.State = timeline.State(state) },
	}
	skillFacet = facet{
		name: "Skill",
		get:  func(s *run.Summary) (string, string) { return s.Skill, s.Skill },
		set:  func(filter *history.Filter, skill string) { filter.Skill = skill },
	}
)

func (f *filterBar) facetChip(by facet) *kit.Button {
	chip := kit.NewButton(kit.Chip, by.name, nil).WithDropdownArrow()
	chip.OnTapped = func() { kit.ShowMenu(chip, f.facetMenu(by, chip)...) }
	return chip
}

// facetMenu lists the values that the runs have for a facet, with the number of runs that have each.
func (f *filterBar) facetMenu(by facet, chip *kit.Button) []kit.MenuItem {
	pickAction := func(value, label string) func() {
		return func() {
			by.set(&f.filter, value)
			f.updateChip(chip, label, value != "")
		}
	}

	counts, labels := f.countValues(by)
	var items []kit.MenuItem
	for _, value := range slices.Sorted(maps.Keys(counts)) {
		label := f.bench.Agents.NameOf(value, labels[value])
		if agent, _ := f.bench.Agents.Get(value); agent.IsOfWorkspace() {
			label = strings.TrimSuffix(agent.Ref.Alias.Name+" · "+agent.Ref.Alias.Environment, " · ")
		}

		items = append(items, kit.MenuItem{
			Label:  label,
			Note:   human.Number(counts[value]),
			Action: pickAction(value, label),
		})
	}
	slices.SortStableFunc(items, func(a, b kit.MenuItem) int {
		return strings.Compare(strings.ToLower(a.Label), strings.ToLower(b.Label))
	})

	anyValue := kit.MenuItem{Label: "Any " + strings.ToLower(by.name), Action: pickAction("", by.name)}
	return slices.Insert(items, 0, anyValue)
}

func (f *filterBar) countValues(by facet) (counts map[string]int, labels map[string]string) {
	counts = map[string]int{}
	labels = map[string]string{}
	f.bench.Runs.List(0, func(s *run.Summary) bool {
		value, label := by.get(s)
		matchesBase := f.base.Agent == "" || f.base.Agent == s.AgentID
		if value != "" && matchesBase {
			counts[value]++
			labels[value] = label
		}
		return false
	})
	return counts, labels
}

var datePresets = []struct {
	label string
	since string
	until string
}{
	{label: "Last hour", since: "1h"},
	{label: "Today", since: "today"},
	{label: "Yesterday", since: "yesterday", until: "yesterday"},
	{label: "Last 7 days", since: "7d"},
	{label: "Last 30 days", since: "30d"},
}

func (f *filterBar) showDateMenu() {
	items := []kit.MenuItem{{Label: "Any date", Action: func() { f.setDates("", "", "") }}}
	for _, preset := range datePresets {
		pick := func() { f.setDates(preset.since, preset.until, preset.label) }
		items = append(items, kit.MenuItem{Label: preset.label, Action: pick})
	}
	items = append(items, kit.MenuItem{Label: "Between…", Action: f.showDateForm})

	kit.ShowMenu(f.dateChip, items...)
}

// setDates filters by date, and labels the chip. If both dates are empty, it resets the chip instead.
func (f *filterBar) setDates(since, until, label string) {
	f.since = since
	f.until = until

	if since == "" && until == "" {
		f.updateChip(f.dateChip, "Date", false)
		return
	}
	f.updateChip(f.dateChip, label, true)
}

func (f *filterBar) showDateForm() {
	sinceInput := kit.NewInput("YYYY-MM-DD")
	sinceInput.SetText(f.since)
	untilInput := kit.NewInput("YYYY-MM-DD")
	untilInput.SetText(f.until)
	outcome := kit.Column(0)

	var popup *kit.Popup
	apply := func() {
		if err := validateDates(sinceInput, untilInput); err != nil {
			outcome.Set(kit.ErrorNotice(err))
			return
		}

		popup.Close()
		since := strings.TrimSpace(sinceInput.Text())
		until := strings.TrimSpace(untilInput.Text())
		f.setDates(since, until, strings.TrimSpace(since+" – "+until))
	}
	sinceInput.OnSubmitted = apply
	untilInput.OnSubmitted = apply

	inputs := kit.Row(theme.Spacing,
		kit.Grow(kit.Labelled("From", sinceInput)),
		kit.Grow(kit.Labelled("To the end of", untilInput)),
	)
	buttons := kit.Row(0, kit.Spacer(), kit.NewButton(kit.Primary, "Apply", apply))
	form := kit.Column(10, inputs, outcome, buttons).Pad(14, 12)
	popup = kit.ShowPopupBelow(f.dateChip, form, 340)
}

// validateDates marks the first input that holds no valid date, and returns its error.
func validateDates(inputs ...*kit.Input) error {
	for _, input := range inputs {
		_, _, err := history.ParseTimeRange(input.Text(), time.Now())
		input.SetInvalid(err != nil)
		if err != nil {
			return fault.New(fault.Usage, "%v", err)
		}
	}
	return nil
}
