package trace

import (
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/tracecontext"
	"a2adesk/core/run"
)

// Filter chooses traces.
type Filter struct {
	// Tap keeps the traces with a call through one tap. If it is empty, every trace of more than our own lone run is kept.
	Tap string
	// Limit is zero for all.
	Limit int
}

func (f Filter) passes(g *group) bool {
	return slices.ContainsFunc(g.nodes, func(n *node) bool {
		if f.Tap != "" {
			return n.tap == f.Tap
		}

		return n.tap != "" || n.sender != "" || n.id != g.nodes[0].id
	})
}

// List returns the traces that pass a filter, newest first, and how many pass in all.
// It has only the tapped runs that the manager lists, and must not run on the UI thread.
func List(runs *run.Manager, filter Filter) (traces []*Trace, total int) {
	_, _ = runs.LoadTapped() // Find and ListAll report a store that cannot be read.

	return list(link(nodesOf(sourcesIn(runs))), filter)
}

// FromSummaries is List for some summaries.
func FromSummaries(summaries []run.Summary, filter Filter) (traces []*Trace, total int) {
	sources := make([]source, len(summaries))
	for i := range summaries {
		sources[i] = sourceOf(&summaries[i])
	}

	return list(link(nodesOf(sources)), filter)
}

func list(groups []*group, filter Filter) (traces []*Trace, total int) {
	for _, g := range slices.Backward(groups) {
		if !filter.passes(g) {
			continue
		}

		total++
		if filter.Limit == 0 || total <= filter.Limit {
			traces = append(traces, g.trace())
		}
	}

	return traces, total
}

// sourcesIn returns the oldest run first, which is nearly the order of the calls.
func sourcesIn(runs *run.Manager) []source {
	hasSpans := func(summary *run.Summary) bool { return len(summary.Spans) > 0 && !summary.Importing }
	_, count := runs.List(0, hasSpans)

	sources := make([]source, 0, count)
	runs.Each(hasSpans, func(summary *run.Summary) { sources = append(sources, sourceOf(summary)) })
	slices.Reverse(sources)

	return sources
}

// Find returns the trace with an id, or with a unique start of one, or the trace of the run with that number.
// A whole traceparent stands for its trace id. It must not run on the UI thread.
func Find(runs *run.Manager, text string) (*Trace, error) {
	wanted := strings.ToLower(strings.Trim(text, "\"', \t\r\n"))
	if parent := tracecontext.ParseParent(wanted); parent.TraceID != "" {
		wanted = parent.TraceID
	}

	number := run.ParseID(wanted)
	if summary, exists := runs.Get(number); exists && len(summary.Spans) == 0 {
		if _, err := runs.Open(number); err != nil { // A run of an earlier version gets its spans as it is opened.
			return nil, err
		}
	}

	floor, err := runs.LoadTapped()
	if err != nil {
		return nil, err
	}

	found, err := find(nodesOf(sourcesIn(runs)), wanted)
	if floor > 0 && (found == nil || found.mayReachBelow(floor, runs)) {
		found, err = findStored(runs, wanted, found)
	}
	if err != nil {
		return nil, err
	}

	return found.trace(), nil
}

func find(nodes []*node, wanted string) (*group, error) {
	groups := link(nodes)

	var matches []*group
	for _, g := range groups {
		carriesID := func(n *node) bool { return strings.HasPrefix(n.traceID(), wanted) }
		if len(wanted) >= minPrefixLength && (slices.ContainsFunc(g.nodes, carriesID) || g.id().hasPrefix(wanted)) {
			matches = append(matches, g)
		}
	}

	// The start of an id can be all digits too. It wins if it is as long as those in a list.
	number := run.ParseID(wanted)
	i := slices.IndexFunc(nodes, func(n *node) bool { return n.id == number })
	if i >= 0 && (len(matches) == 0 || len(wanted) < ShortIDLength) {
		return nodes[i].record().group, nil
	}

	switch len(matches) {
	case 1:
		return matches[0], nil
	case 0:
		return nil, fault.New(fault.Usage, "There is no trace or run %q", wanted).
			WithHint("a2adesk history traces lists the traces.")
	default:
		return nil, fault.New(fault.Usage, "The ids of %d traces begin with %q", len(matches), wanted).
			WithHint("Give more of the id.")
	}
}

// minPrefixLength keeps the number of a run that does not exist from matching the start of some trace's id.
const minPrefixLength = 4

func (id ID) hasPrefix(prefix string) bool { return strings.HasPrefix(string(id), prefix) }
