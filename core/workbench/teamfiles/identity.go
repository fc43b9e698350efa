package teamfiles

import (
	"strings"

	"a2adesk/core/base/kv"
	"a2adesk/core/workbench/workspace"
)

// Identity is what ties a team to its runs and its tabs. It is this user's, and so is not in the team's file.
type Identity struct {
	ID string `json:"id"`
	// BuiltIn is the name of the built-in team that it began as, if any.
	BuiltIn string `json:"builtIn,omitempty"`
}

// identities stores those of the teams that were made or moved here. The id of any other team is its key.
// A team's name here is its path, or demo:NAME for a built-in team that is listed but has no file.
type identities struct {
	// bucket is nil if there is no store.
	bucket kv.Bucket
}

// prefixOf starts the keys of a workspace's teams. The default one's has no path, so that the data folder can move.
func prefixOf(w *workspace.Workspace) string {
	if w.IsDefault {
		return "#"
	}
	return string(w.Folder) + "#"
}

func (s identities) load(w *workspace.Workspace, name string) (identity Identity, found bool, err error) {
	return kv.Load[Identity](s.bucket, prefixOf(w)+name)
}

func (s identities) save(w *workspace.Workspace, name string, identity Identity) error {
	return kv.Save(s.bucket, prefixOf(w)+name, identity)
}

func (s identities) delete(w *workspace.Workspace, name string) error {
	return s.bucket.Delete(prefixOf(w) + name)
}

// knownIdentities are those that are stored for one workspace.
type knownIdentities struct {
	prefix string
	byName map[string]Identity
	isUsed map[string]bool
}

func (s identities) loadAll(w *workspace.Workspace) (knownIdentities, error) {
	known := knownIdentities{prefix: prefixOf(w), byName: map[string]Identity{}, isUsed: map[string]bool{}}
	if s.bucket == nil {
		return known, nil
	}

	keys, err := s.bucket.Keys(known.prefix)
	if err != nil {
		return known, err
	}

	for _, key := range keys {
		identity, found, err := kv.Load[Identity](s.bucket, key)
		if err != nil {
			return known, err
		}

		if found {
			known.byName[strings.TrimPrefix(key, known.prefix)] = identity
			known.isUsed[identity.ID] = true
		}
	}

	return known, nil
}

// of returns the identity of a team's file.
func (k knownIdentities) of(name string) Identity {
	if identity, isStored := k.byName[name]; isStored {
		return identity
	}

	// A team that was at this path before it was renamed has taken that id along.
	id := k.prefix + name
	for k.isUsed[id] {
		id += "+"
	}
	return Identity{ID: id}
}
