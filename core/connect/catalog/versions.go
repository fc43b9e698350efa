package catalog

import (
	"cmp"
	"strings"

	"golang.org/x/mod/semver"
)

// supersede skips all but the latest of the entries that are versions of one thing.
func supersede(entries []entry) {
	type artifact struct {
		kind       kind
		identifier string
	}

	semantic := func(e *entry) string { return "v" + strings.TrimPrefix(e.version, "v") }
	latest := map[artifact]*entry{}
	for i := range entries {
		e := &entries[i]
		key := artifact{e.kind, e.Identifier}
		if best := latest[key]; e.Identifier != "" && e.version != "" &&
			(best == nil || cmp.Or(semver.Compare(semantic(e), semantic(best)), strings.Compare(e.updated, best.updated)) > 0) {
			latest[key] = e
		}
	}

	for i := range entries {
		e := &entries[i]
		if best := latest[artifact{e.kind, e.Identifier}]; best != nil && e.version != "" && e.version != best.version {
			e.Item = e.skipped(&skip{Superseded, "This is version " + e.version + ", and the catalog also has " + best.version + "."})
		}
	}
}
