package catalog

import (
	"strings"

	"golang.org/x/mod/semver"
)

// identity is what the versions of one agent or catalog have in common.
type identity struct {
	kind       kind
	identifier string
}

func (e *entry) identity() identity {
	return identity{kind: e.kind, identifier: e.Identifier}
}

// skipOlderVersions skips all but the latest of the entries that are versions of one thing.
func skipOlderVersions(entries []entry) {
	latest := map[identity]*entry{}
	for i := range entries {
		e := &entries[i]
		if e.Identifier == "" || e.version == "" {
			continue
		}

		if best := latest[e.identity()]; best == nil || e.isNewerThan(best) {
			latest[e.identity()] = e
		}
	}

	for i := range entries {
		e := &entries[i]
		best := latest[e.identity()]
		if best == nil || e.version == "" || e.version == best.version {
			continue
		}

		e.skip(reject(Superseded, "This is version "+e.version+", and the catalog also has "+best.version+"."))
	}
}

// isNewerThan compares semantic versions, and then the times of the last update.
func (e *entry) isNewerThan(other *entry) bool {
	if order := semver.Compare(e.semanticVersion(), other.semanticVersion()); order != 0 {
		return order > 0
	}

	return e.updatedAt > other.updatedAt
}

// semanticVersion has the leading v that package semver requires.
func (e *entry) semanticVersion() string {
	return "v" + strings.TrimPrefix(e.version, "v")
}
