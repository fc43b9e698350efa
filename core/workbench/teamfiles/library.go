// Package teamfiles holds the teams of the workspace that is in use, which are the files in its teams folder.
package teamfiles

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"a2adesk/core/base/event"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/kv"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/team"
	"a2adesk/core/workbench/workspace"
)

// Changed is published when the list of teams, or any of them, has changed.
type Changed struct{ event.Base }

// Saved is one of a workspace's teams. If its file is broken, Fault is set and the team has only a name.
type Saved struct {
	team.Team
	Identity
	// Path is its file's, in the workspace. It is empty for a built-in team that has not been saved there.
	Path   string
	Source string
	Fault  *fault.Fault
	// Line is the one that the fault is on, or 0.
	Line int
}

// listing is a workspace's teams at one time. It never changes.
type listing struct {
	folder workspace.Folder
	teams  []Saved
}

// Library lists and changes teams. It is safe for concurrent use, and only its methods that say so never block.
type Library struct {
	workspaces *workspace.Manager
	identities identities
	events     *event.Bus
	// unmoved stands for the stored teams that could not be moved into the default workspace, if there are any.
	unmoved *Saved

	listed atomic.Pointer[listing]
	// mu orders the changes and the reloads.
	mu sync.Mutex
}

// NewLibrary returns a library that is empty until it is reloaded. The bucket is nil if there is no store.
func NewLibrary(workspaces *workspace.Manager, bucket kv.Bucket, events *event.Bus) *Library {
	l := &Library{workspaces: workspaces, identities: identities{bucket: bucket}, events: events}
	l.listed.Store(&listing{})
	return l
}

// List returns the teams in the order of their names. It never blocks. The caller must not change the slice.
func (l *Library) List() []Saved { return l.listed.Load().teams }

// Folder returns the workspace whose teams are listed. It never blocks.
func (l *Library) Folder() workspace.Folder { return l.listed.Load().folder }

// Find returns the first team that passes a test. It never blocks.
func (l *Library) Find(test func(Saved) bool) (Saved, bool) {
	teams := l.List()
	if i := slices.IndexFunc(teams, test); i >= 0 {
		return teams[i], true
	}
	return Saved{}, false
}

// Get returns a team by its id. It never blocks.
func (l *Library) Get(id string) (Saved, bool) {
	return l.Find(func(s Saved) bool { return s.ID == id })
}

// Reload reads the current workspace's teams. It contacts no one.
func (l *Library) Reload() {
	l.mu.Lock()
	defer l.mu.Unlock()

	l.reload(l.workspaces.Current().Workspace)
}

func (l *Library) reload(w *workspace.Workspace) {
	before := l.listed.Load()
	after := &listing{folder: w.Folder}

	teams, err := l.read(w, before)
	if err != nil {
		teams = append(teams, unreadable(workspace.TeamsFolder, err))
	}
	if l.unmoved != nil && w.IsDefault {
		teams = append(teams, *l.unmoved)
	}

	slices.SortStableFunc(teams, func(a, b Saved) int {
		return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
	after.teams = teams
	l.listed.Store(after)

	if before.folder != after.folder || !slices.EqualFunc(before.teams, after.teams, Saved.IsSame) {
		l.events.Publish(Changed{})
	}
}

// IsSame reports whether a team is as it was at another time.
func (s Saved) IsSame(other Saved) bool {
	if s.Fault != nil && other.Fault != nil && s.Fault.Message != other.Fault.Message {
		return false
	}

	isAsBroken := (s.Fault == nil) == (other.Fault == nil)
	return isAsBroken && s.ID == other.ID && s.Path == other.Path && s.Source == other.Source
}

// unreadable returns a row for the list that says why some teams are missing from it.
func unreadable(name string, err error) Saved {
	return Saved{Team: team.Team{Name: name}, Identity: Identity{ID: "unreadable:" + name}, Fault: fault.From(err)}
}

// read parses only the files that differ from those of an earlier listing.
func (l *Library) read(w *workspace.Workspace, earlier *listing) ([]Saved, error) {
	known, err := l.identities.loadAll(w)
	if err != nil {
		return nil, err
	}

	parsed := map[string]Saved{}
	for _, saved := range earlier.teams {
		if earlier.folder == w.Folder && saved.Fault == nil {
			parsed[saved.Path] = saved
		}
	}

	var teams []Saved
	for _, name := range team.BuiltInNames {
		if identity, isListed := known.byName[team.DemoPrefix+name]; isListed {
			teams = append(teams, builtIn(identity))
		}
	}

	entries, err := w.Folder.List(workspace.TeamsFolder)
	for _, entry := range entries {
		isFile := entry.Type().IsRegular() || entry.Type() == fs.ModeSymlink
		if !isFile || !workspace.IsYAML(entry.Name()) {
			continue
		}

		name := path.Join(workspace.TeamsFolder, entry.Name())
		saved := readFile(w.Folder, name, parsed[name])
		saved.Identity = known.of(name)
		teams = append(teams, saved)
	}

	return teams, err
}

func builtIn(identity Identity) Saved {
	source, _ := team.BuiltInYAML(identity.BuiltIn) // Its name is one of theirs.
	parsed, _ := team.Parse(source)

	return Saved{Team: parsed, Identity: identity, Source: string(source)}
}

func readFile(folder workspace.Folder, name string, earlier Saved) Saved {
	source, err := folder.Read(name)
	if err == nil && earlier.Path == name && earlier.Source == source {
		return earlier
	}

	saved := Saved{Path: name, Source: source}
	if err == nil {
		saved.Team, err = team.ParseFile(folder.Path(name), []byte(source))
	}
	if err == nil {
		return saved
	}

	saved.Team = team.Team{Name: path.Base(name)}
	if located, isLocated := errors.AsType[*yamldoc.Error](err); isLocated {
		saved.Line = located.Line
	}

	failure := *fault.From(err)
	if !strings.Contains(failure.Message, name) {
		failure.Message = name + ": " + failure.Message
	}
	saved.Fault = &failure

	return saved
}
