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

// filters is a chip for each way to narrow the list.
type filters struct {
	*kit.Box
	bench   *workbench.Workbench
	changed func()
	// base is what the list is always narrowed to.
	base, filter history.Filter
	// since and until are as they were typed, so that "today" moves on with the clock.
	since, until string
}

func newFilters(bench *workbench.Workbench, agentID string, changed func()) *filters {
	f := &filters{Box: kit.Flow(6), bench: bench, changed: changed, base: history.Filter{Agent: agentID}}
	f.filter = f.base
	if agentID == "" {
		f.Add(f.facet("Agent", func(s *run.Summary) (string, string) { return cmp.Or(s.AgentID, s.Agent), s.Agent }, func(agent string) { f.filter.Agent = agent }))
	}

	date := kit.NewButton(kit.Chip, "Date", nil).Dropping()
	pinned := kit.NewButton(kit.Chip, "Pinned", nil).WithIcon(kit.IconPin)
	date.OnTapped = func() { kit.ShowMenu(date, f.dates(date)...) }

	pinned.OnTapped = func() {
		f.filter.Pinned = !f.filter.Pinned
		pinned.SetOn(f.filter.Pinned)
		changed()
	}

	f.Add(
		f.facet("State", func(s *run.Summary) (string, string) { return string(s.State), kit.StateBadge(s.State).Word }, func(state string) { f.filter.State = timeline.State(state) }),
		f.facet("Skill", func(s *run.Summary) (string, string) { return s.Skill, s.Skill }, func(skill string) { f.filter.Skill = skill }),
		date, pinned)

	return f
}

func (f *filters) current() history.Filter {
	filter := f.filter
	filter.Since, _, _ = history.ParseWhen(f.since, time.Now()) // Both were checked as they were typed.
	_, filter.Until, _ = history.ParseWhen(f.until, time.Now())
	return filter
}

func (f *filters) narrows() bool { return f.current() != f.base }

func (f *filters) mark(chip *kit.Button, label string, on bool) {
	chip.SetLabel(human.Line(label, 28))
	chip.SetOn(on)
	f.changed()
}

// facet makes a chip that offers the values which the runs have, with how many have each.
func (f *filters) facet(name string, of func(*run.Summary) (value, label string), set func(value string)) *kit.Button {
	chip := kit.NewButton(kit.Chip, name, nil).Dropping()
	pick := func(value, label string) func() {
		return func() {
			set(value)
			f.mark(chip, label, value != "")
		}
	}

	chip.OnTapped = func() {
		counts := map[string]int{}
		labels := map[string]string{}
		f.bench.Runs.List(0, func(s *run.Summary) bool {
			if value, label := of(s); value != "" && (f.base.Agent == "" || f.base.Agent == s.AgentID) {
				counts[value] = counts[value] + 1
				labels[value] = label
			}
			return false
		})

		var items []kit.MenuItem
		for _, value := range slices.Sorted(maps.Keys(counts)) {
			label := f.bench.Agents.NameOf(value, labels[value])
			items = append(items, kit.MenuItem{Label: label, Note: human.Number(counts[value]), Action: pick(value, label)})
		}

		slices.SortStableFunc(items, func(a, b kit.MenuItem) int {
			return strings.Compare(strings.ToLower(a.Label), strings.ToLower(b.Label))
		})
		kit.ShowMenu(chip, slices.Insert(items, 0, kit.MenuItem{Label: "Any " + strings.ToLower(name), Action: pick("", name)})...)
	}

	return chip
}

func (f *filters) dates(chip *kit.Button) (items []kit.MenuItem) {
	for _, span := range [][3]string{{"Any date"}, {"Last hour", "1h"}, {"Today", "today"}, {"Yesterday", "yesterday", "yesterday"}, {"Last 7 days", "7d"}, {"Last 30 days", "30d"}} {
		items = append(items, kit.MenuItem{Label: span[0], Action: func() {
			f.since = span[1]
			f.until = span[2]
			f.mark(chip, strings.Replace(span[0], "Any d", "D", 1), f.since != "")
		}})
	}
	return append(items, kit.MenuItem{Label: "Between…", Action: func() { f.askDates(chip) }})
}

func (f *filters) askDates(chip *kit.Button) {
	var popup *kit.Popup
	since := kit.NewInput("YYYY-MM-DD")
	until := kit.NewInput("YYYY-MM-DD")
	outcome := kit.Column(0)
	since.SetText(f.since)
	until.SetText(f.until)

	apply := func() {
		for _, box := range []*kit.Input{since, until} {
			_, _, err := history.ParseWhen(box.Text(), time.Now())
			box.SetInvalid(err != nil)
			if err != nil {
				outcome.Set(kit.Problem(fault.New(fault.Usage, "%v", err)))
				return
			}
		}

		popup.Close()
		f.since = strings.TrimSpace(since.Text())
		f.until = strings.TrimSpace(until.Text())
		if f.since+f.until == "" {
			f.mark(chip, "Date", false)
		} else {
			f.mark(chip, strings.TrimSpace(f.since+" – "+f.until), true)
		}
	}

	since.OnSubmitted = apply
	until.OnSubmitted = apply
	popup = kit.ShowBelow(chip, kit.Column(10, kit.Row(theme.Gap, kit.Grow(kit.Labelled("From", since)), kit.Grow(kit.Labelled("To the end of", until))), outcome,
		kit.Row(0, kit.Spacer(), kit.NewButton(kit.Primary, "Apply", apply))).Pad(14, 12), 340)
}
