package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"a2adesk/core/base/event"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/variable"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/client"
)

// defaultName is the default workspace's folder in the data folder.
const defaultName = "workspace"

// NewFile is the a2adesk.yaml of a new workspace.
const NewFile = `# An A2A Desk workspace. Requests are in requests/, and teams in teams/.
# An address, a header or a message can use an environment's variable, as in "{{base}}/hotels".
agents:

environments:

# Only their names are here. Their values stay in the keychain.
secrets: []
`

// Changed is published when another workspace or environment is chosen, when a2adesk.yaml has been read again, and
// when a secret or an approval changes.
type Changed struct{ event.Base }

// FilesChanged is published when something in the requests or the teams is written, moved or deleted.
type FilesChanged struct {
	event.Base
	Folder Folder
	// Paths are files and subfolders. All that is under a subfolder may have changed.
	Paths []string
}

// Given is what this process was told when it started.
type Given struct {
	// Variables override those of every environment.
	Variables []variable.Variable
	// Secrets names those of the variables that the user has said are secrets.
	Secrets []string
	// Getenv is asked only for names that start with SecretPrefix. It may be nil.
	Getenv func(name string) string
	// Origins are approved until the process ends.
	Origins []string
	// IsDelegated is set if addresses and paths come from a program, such as a coding assistant, and not from the
	// user. They are then trusted no more than a stranger's workspace.
	IsDelegated bool
}

// Manager holds the workspace and the environment that are in use. It is safe for concurrent use.
type Manager struct {
	defaultFolder Folder
	accounts      *auth.Accounts
	events        *event.Bus
	given         Given
	secrets       secretCache

	current atomic.Pointer[Environment]

	// editMu keeps two edits in this process from clashing with each other.
	editMu sync.Mutex
	// mu orders the changes to current, and guards the rest.
	mu         sync.Mutex
	isWatching bool
	watcher    *watcher
}

// NewManager starts in a data folder's default workspace. It gives the client the headers of the workspace's agents.
func NewManager(c *client.Client, dataFolder string) *Manager {
	dataFolder, _ = filepath.Abs(dataFolder) // Using the folder reports what is wrong.

	m := &Manager{
		defaultFolder: Folder(folderAt(dataFolder).Path(defaultName)),
		accounts:      &c.Accounts,
		events:        c.Events,
	}
	m.current.Store(&Environment{Workspace: m.load(m.defaultFolder)})
	c.Accounts.SetPresetFinder(m.presetFor)

	return m
}

// Give must be called before the manager is shared.
func (m *Manager) Give(given Given) { m.given = given }

// Current returns the environment in use, with its workspace. It never blocks.
func (m *Manager) Current() *Environment { return m.current.Load() }

// DefaultFolder is the default workspace's. It may not exist yet.
func (m *Manager) DefaultFolder() Folder { return m.defaultFolder }

// Load reads the workspace that has a path, without using it. It returns the default one for an empty path.
func (m *Manager) Load(path string) (*Workspace, error) {
	if path == "" || path == string(m.defaultFolder) {
		return m.load(m.defaultFolder), nil
	}

	_, statErr := os.Stat(path)
	folder, found := Find(path)
	if statErr != nil || !found {
		return nil, fault.New(fault.Usage, "%s is not a workspace, as it has no %s", path, FileName).WithCause(fs.ErrNotExist)
	}

	return m.load(folder), nil
}

// Create makes a folder a workspace, unless it is one, and reads it.
func (m *Manager) Create(path string) (*Workspace, error) {
	if err := os.MkdirAll(path, 0o777); err != nil {
		return nil, fault.New(fault.Usage, "Cannot create the workspace: %v", err)
	}

	absolute, _ := filepath.Abs(path) // It has just been used.
	folder := folderAt(absolute)
	if err := folder.Create(FileName, NewFile); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}

	return m.load(folder), nil
}

// Use makes an environment, and its workspace, the current one.
func (m *Manager) Use(environment *Environment) {
	m.mu.Lock()
	m.current.Store(environment)
	m.watchCurrentLocked()
	m.mu.Unlock()

	m.events.Publish(Changed{})
}

// NoteChanges announces changes to a workspace's files, without waiting for the watcher to see them.
func (m *Manager) NoteChanges(folder Folder, paths ...string) {
	if slices.Contains(paths, FileName) && m.reload(folder) {
		m.events.Publish(Changed{})
	}

	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return path == FileName })
	if len(paths) > 0 {
		m.events.Publish(FilesChanged{Folder: folder, Paths: paths})
	}
}

// reload reads the current workspace's file again. If the environment in use is no longer in it, its name stays in
// use with no variables. Nothing is then sent to another in its place, and a file that is half edited loses nothing.
func (m *Manager) reload(folder Folder) (hasChanged bool) {
	m.mu.Lock()
	defer m.mu.Unlock()

	before := m.Current()
	if before.Workspace.Folder != folder {
		return false
	}

	w := m.load(folder)
	if w.Source == before.Workspace.Source && slices.Equal(w.Problems, before.Workspace.Problems) {
		return false
	}

	m.current.Store(w.EnvironmentOrEmpty(before.Name))
	return true
}
