package trace

// Only the newest tapped runs are listed in memory. This file reads the traces of the others from the store, a
// stretch at a time. A trace is whole if its calls lie within one stretch of each other, or carry its id.

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"a2adesk/core/run"
)

// ListAll is like List, but also reads the traces whose runs are not listed in memory.
func ListAll(runs *run.Manager, filter Filter) ([]*Trace, error) {
	var all []*Trace
	withoutTap := map[ID]*Trace{}
	isListed := map[ID]bool{}

	isFirst := true
	err := eachStretch(runs, func(groups []*group, isOwned func(run.ID) bool) bool {
		for _, g := range slices.Backward(groups) {
			oldest, hasTapped := g.oldestTapped()

			switch {
			case !filter.passes(g):
			case hasTapped && isOwned(oldest) && (filter.Limit == 0 || len(all) < filter.Limit):
				all = append(all, g.trace())
				isListed[g.id()] = true
			case !hasTapped && isFirst:
				withoutTap[g.id()] = g.trace()
			}
		}

		isFirst = false
		return filter.Limit == 0 || len(all) < filter.Limit
	})

	// One of our own runs may head tapped calls that are in an older stretch.
	maps.DeleteFunc(withoutTap, func(id ID, _ *Trace) bool { return isListed[id] })
	all = slices.AppendSeq(all, maps.Values(withoutTap))

	slices.SortStableFunc(all, func(a, b *Trace) int { return b.Start.Compare(a.Start) })
	if filter.Limit > 0 {
		all = all[:min(len(all), filter.Limit)]
	}

	return all, err
}

// eachStretch links each stretch of the tapped runs, from the newest, together with the stretches on both sides and
// with all the other runs. IsOwned tells the runs of the stretch itself.
func eachStretch(runs *run.Manager, visit func(groups []*group, isOwned func(run.ID) bool) bool) error {
	others := untappedSourcesIn(runs)

	var newer []source
	owned, err := readStretch(runs, math.MaxInt64)
	for err == nil {
		var older []source
		if len(owned) == runs.MaxListedTapped {
			older, err = readStretch(runs, owned[0].id)
		}

		isOwned := func(id run.ID) bool { return len(owned) > 0 && owned[0].id <= id && id <= owned[len(owned)-1].id }
		groups := link(nodesOf(slices.Concat(others, older, owned, newer)))
		if !visit(groups, isOwned) || len(older) == 0 {
			break
		}

		newer = owned
		owned = older
	}

	return err
}

// readStretch returns the tapped runs that come just before an id, oldest first.
func readStretch(runs *run.Manager, before run.ID) (sources []source, err error) {
	err = runs.EachStoredTapped(before, "", func(summary *run.Summary) bool {
		sources = append(sources, sourceOf(summary))
		return len(sources) < runs.MaxListedTapped
	})

	slices.Reverse(sources)
	return sources, err
}

func untappedSourcesIn(runs *run.Manager) []source {
	return slices.DeleteFunc(sourcesIn(runs), func(s source) bool { return s.isStoredAsTapped() })
}

func (s *source) isStoredAsTapped() bool { return s.tap != "" && !s.isImported }

func (g *group) oldestTapped() (oldest run.ID, hasTapped bool) {
	for _, n := range g.nodes {
		if n.isStoredAsTapped() && (!hasTapped || n.id < oldest) {
			oldest = n.id
			hasTapped = true
		}
	}

	return oldest, hasTapped
}

// mayReachBelow reports whether a trace is likely to have tapped calls below the floor of those that are listed.
func (g *group) mayReachBelow(floor run.ID, runs *run.Manager) bool {
	oldest, hasTapped := g.oldestTapped()
	if !hasTapped {
		oldest = g.nodes[0].id
	}

	return oldest < floor+run.ID(runs.MaxListedTapped/4)
}

// findStored is find for a trace that is not wholly in memory. Listed is the part of it that is, or nil.
func findStored(runs *run.Manager, wanted string, listed *group) (*group, error) {
	byID := map[run.ID]source{}
	collect := func(summary *run.Summary) bool {
		byID[summary.ID] = sourceOf(summary)
		return true
	}
	search := func() (*group, error) {
		sources := slices.SortedFunc(maps.Values(byID), func(a, b source) int { return cmp.Compare(a.id, b.id) })
		return find(nodesOf(append(untappedSourcesIn(runs), sources...)), wanted)
	}

	anchor, err := anchorOf(runs, wanted, listed)
	if err != nil {
		return nil, err
	}

	reach := run.ID(runs.MaxListedTapped)
	err = runs.EachStoredTapped(anchor+reach, "", func(summary *run.Summary) bool {
		return summary.ID+reach >= anchor && collect(summary)
	})
	if err != nil {
		return nil, err
	}

	found, err := search()
	if err != nil || found.nodes[0].traceID() == "" {
		return found, err
	}

	if err := runs.EachStoredTapped(math.MaxInt64, found.nodes[0].traceID(), collect); err != nil {
		return nil, err
	}

	return search()
}

// anchorOf returns a run of the wanted trace, or zero if there is none.
func anchorOf(runs *run.Manager, wanted string, listed *group) (anchor run.ID, err error) {
	if listed != nil {
		return listed.nodes[0].id, nil
	}
	if number := run.ParseID(wanted); number != 0 && len(wanted) < ShortIDLength {
		return number, nil
	}
	if len(wanted) < minPrefixLength {
		return 0, nil
	}

	isWanted := func(n *node) bool {
		return strings.HasPrefix(n.traceID(), wanted) || (&group{nodes: []*node{n}}).id().hasPrefix(wanted)
	}
	look := func(summary *run.Summary) bool {
		if slices.ContainsFunc(nodesOf([]source{sourceOf(summary)}), isWanted) {
			anchor = summary.ID
		}
		return anchor == 0
	}

	// An id that the calls carry is in their JSON. One that was made from a trace's first call takes longer to find.
	err = runs.EachStoredTapped(math.MaxInt64, `"`+wanted, look)
	if err == nil && anchor == 0 {
		err = runs.EachStoredTapped(math.MaxInt64, "", look)
	}

	return cmp.Or(anchor, run.ParseID(wanted)), err
}
