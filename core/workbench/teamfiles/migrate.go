package teamfiles

import (
	"io/fs"
	"strings"

	"a2adesk/core/base/kv"
	"a2adesk/core/team"
	"a2adesk/core/workbench/workspace"
)

// storedTeam is a team as earlier versions kept it, in the store.
type storedTeam struct {
	Identity
	Source string `json:"yaml"`
}

// Migrate moves the teams of a bucket into the default workspace, with their ids. It must be called before the
// library is shared. A team that cannot be moved stays in the bucket for the next time, and the list says so.
func (l *Library) Migrate(bucket kv.Bucket) {
	records := kv.Records[storedTeam]{Bucket: bucket}

	move := func(w *workspace.Workspace, key string) error { return l.migrate(w, records, key) }

	keys, err := records.Keys("")
	if err == nil {
		err = l.workspaces.MoveOut("teams", bucket, keys, move)
	}

	if err != nil {
		unmoved := unreadable("Stored teams", err)
		l.unmoved = &unmoved
	}
}

// migrate writes the file, then its identity, and then deletes the record. Each step recognises its own result.
func (l *Library) migrate(w *workspace.Workspace, records kv.Records[storedTeam], key string) error {
	stored, found, err := records.Load(key)
	if err != nil || !found {
		return err
	}

	source := strings.ReplaceAll(strings.TrimPrefix(stored.Source, "\ufeff"), "\r\n", "\n")
	parsed, _ := team.Parse([]byte(source)) // One that no longer parses is listed as broken.

	_, err = atFreePath(parsed.Name, func(name string) error { return l.claim(w, name, stored.Identity, source) })
	if err != nil {
		return err
	}

	return records.Delete(key)
}

// claim makes a path a stored team's. If it is another team's, the error matches fs.ErrExist.
func (l *Library) claim(w *workspace.Workspace, name string, identity Identity, source string) error {
	owner, isClaimed, err := l.identities.load(w, name)
	switch {
	case err != nil:
		return err
	case isClaimed && owner.ID == identity.ID:
		return nil
	case isClaimed:
		return fs.ErrExist
	}

	if err := w.Folder.Adopt(name, source); err != nil {
		return err
	}

	return l.identities.save(w, name, identity)
}
