package check

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
)

const (
	baselineVersion = 1
	reasonKnown     = "Its findings are in the baseline."
)

// Baseline lists the flaws that are accepted for now, so that only new ones fail a check.
type Baseline struct {
	Version int `json:"a2adeskBaseline"`
	// Agents are listed by their reports' keys.
	Agents map[string][]KnownFlaw `json:"agents"`
}

// KnownFlaw is one entry of a baseline.
type KnownFlaw struct {
	Flaw
	// Count is how many such findings are accepted, if that is more than one.
	Count int `json:"count,omitempty"`
	// IsLive is set for a flaw in the protocol that only a live check has found.
	IsLive bool `json:"live,omitempty"`
}

// ParseBaseline reads a baseline's file.
func ParseBaseline(data []byte) (*Baseline, error) {
	doc, err := jsondoc.ParseFile(data)
	if err != nil {
		return nil, fmt.Errorf("it is not valid JSON: %w", err)
	}

	switch version := doc.Get("a2adeskBaseline"); {
	case version == nil:
		return nil, errors.New("it is not a baseline that --write-baseline wrote")
	case version.Text() != fmt.Sprint(baselineVersion):
		return nil, errors.New("it is from a later version of A2A Desk")
	}

	var baseline Baseline
	if err := json.Unmarshal([]byte(doc.String()), &baseline); err != nil {
		return nil, fmt.Errorf("an entry is damaged: %w", err)
	}

	return &baseline, nil
}

// Encode returns the text of a baseline's file. It has a line for each flaw, in a fixed order, to suit a diff.
func (b *Baseline) Encode() []byte {
	var agents [][]byte
	for _, key := range slices.Sorted(maps.Keys(b.Agents)) {
		var lines [][]byte
		for _, known := range b.Agents[key] {
			line, _ := kv.Marshal(known) // All its types encode.
			lines = append(lines, append([]byte("\n      "), line...))
		}

		name := jsondoc.NewString(key).String()
		agents = append(agents, fmt.Appendf(nil, "\n    %s: [%s\n    ]", name, bytes.Join(lines, []byte(","))))
	}

	const layout = "{\n  \"a2adeskBaseline\": %d,\n  \"agents\": {%s\n  }\n}\n"
	return fmt.Appendf(nil, layout, baselineVersion, bytes.Join(agents, []byte(",")))
}

// Has reports whether the baseline was written for a report's agent.
func (b *Baseline) Has(report *Report) bool {
	_, has := b.Agents[report.Key()]
	return has
}

// Apply returns a copy of a report in which the findings that the baseline has are known, and so do not fail it.
// It undoes any earlier baseline. A nil baseline changes nothing.
func (b *Baseline) Apply(report Report) Report {
	if b == nil {
		return report
	}

	accepted := map[Flaw]int{}
	for _, known := range b.Agents[report.Key()] {
		accepted[known.Flaw] += max(known.Count, 1)
	}

	seen := map[Flaw]int{}
	report.Trials = slices.Clone(report.Trials)
	for i := range report.Trials {
		report.Trials[i].separateKnown(func(flaw Flaw) bool {
			seen[flaw]++
			return accepted[flaw] >= seen[flaw] || accepted[flaw] > 0 && !flaw.isCountable()
		})
	}

	report.Fixed = nil
	for _, known := range b.Agents[report.Key()] {
		if seen[known.Flaw] == 0 && report.LookedFor(known.Flaw, known.IsLive) {
			report.Fixed = append(report.Fixed, known.Flaw)
		}
	}

	return report
}

// AllFindings returns the trial's findings, whether or not they are known.
func (t *Trial) AllFindings() []finding.Finding { return slices.Concat(t.Known, t.Findings) }

func (t *Trial) separateKnown(isKnown func(Flaw) bool) {
	all := t.AllFindings()
	if len(all) == 0 {
		return
	}

	t.Findings = nil
	t.Known = nil
	for _, found := range all {
		if flaw := t.Flaw(found); isKnown(flaw) && !flaw.HidesOthers() {
			t.Known = append(t.Known, found)
		} else {
			t.Findings = append(t.Findings, found)
		}
	}

	t.Skipped = ""
	if len(t.Findings) == 0 {
		t.Skipped = reasonKnown
	}
}

// Updated returns a baseline that accepts all that some reports found. It keeps what they did not look for, such as
// other agents' flaws. The receiver may be nil.
func (b *Baseline) Updated(reports []Report) *Baseline {
	updated := &Baseline{Version: baselineVersion, Agents: map[string][]KnownFlaw{}}
	maps.Copy(updated.Agents, cmp.Or(b, &Baseline{}).Agents)

	// Agents that are given by their URLs may have the same name.
	byKey := map[string][]*Report{}
	for i := range reports {
		if report := &reports[i]; report.Name != "" {
			byKey[report.Key()] = append(byKey[report.Key()], report)
		}
	}

	for key, alike := range byKey {
		updated.Agents[key] = updateFlaws(updated.Agents[key], alike)
	}

	return updated
}

func updateFlaws(before []KnownFlaw, reports []*Report) []KnownFlaw {
	after := map[Flaw]KnownFlaw{}
	isFoundPassively := map[Flaw]bool{}

	for _, known := range before {
		isFoundPassively[known.Flaw] = !known.IsLive

		lookedFor := func(report *Report) bool { return report.LookedFor(known.Flaw, known.IsLive) }
		if !slices.ContainsFunc(reports, lookedFor) {
			after[known.Flaw] = known
		}
	}

	for _, report := range reports {
		for flaw, count := range report.countFlaws() {
			if flaw.HidesOthers() {
				continue
			}

			known := KnownFlaw{Flaw: flaw, Count: after[flaw].Count}
			known.IsLive = flaw.Group == Protocol && report.IsLive && !isFoundPassively[flaw]
			if flaw.isCountable() && count > 1 {
				known.Count = max(known.Count, count)
			}
			after[flaw] = known
		}
	}

	return slices.SortedFunc(maps.Values(after), func(a, b KnownFlaw) int { return compareFlaws(a.Flaw, b.Flaw) })
}

func (r *Report) countFlaws() map[Flaw]int {
	counts := map[Flaw]int{}
	for i := range r.Trials {
		trial := &r.Trials[i]
		for _, found := range trial.AllFindings() {
			counts[trial.Flaw(found)]++
		}
	}

	return counts
}
