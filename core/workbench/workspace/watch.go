package workspace

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"a2adesk/core/base/event"
	"a2adesk/core/base/fault"
)

// settleTime gathers the steps of one save, or of one checkout, into one announcement.
const settleTime = 30 * time.Millisecond

// watcher follows one folder's files.
type watcher struct {
	manager *Manager
	folder  Folder
	events  *fsnotify.Watcher
	done    chan struct{}
}

// WatchFailed is published if changes on disk cannot be followed.
type WatchFailed struct {
	event.Base
	Fault *fault.Fault
}

// Watch follows the changes on disk to whichever workspace is current, until Close.
func (m *Manager) Watch() {
	m.mu.Lock()
	defer m.mu.Unlock()

	m.isWatching = true
	m.watchCurrentLocked()
}

// Close stops watching.
func (m *Manager) Close() {
	m.mu.Lock()
	last := m.watcher
	m.watcher = nil
	m.isWatching = false
	m.mu.Unlock()

	if last != nil {
		last.stop()
		<-last.done
	}
}

func (m *Manager) watchCurrentLocked() {
	current := m.Current().Workspace
	if !m.isWatching || (m.watcher != nil && m.watcher.folder == current.Folder) {
		return
	}

	if m.watcher != nil {
		m.watcher.stop()
		m.watcher = nil
	}

	if current.IsDefault {
		_ = current.Folder.MakeFolder(".") // Watching it reports the failure.
	}

	events, err := fsnotify.NewWatcher()
	if err != nil {
		m.reportWatchError(err)
		return
	}

	m.watcher = &watcher{manager: m, folder: current.Folder, events: events, done: make(chan struct{})}
	go m.watcher.run()
}

func (m *Manager) reportWatchError(err error) {
	m.events.Publish(WatchFailed{Fault: fault.New(fault.Storage, "Changes on disk cannot be followed: %v", err)})
}

func (w *watcher) stop() { _ = w.events.Close() } // It has nothing to flush.

func (w *watcher) run() {
	defer close(w.done)

	// All is announced once the watches are in place, so that no change before then is missed.
	changed := map[string]bool{}
	w.watchAll(changed)
	settled := time.After(0)

	for {
		select {
		case happened, isOpen := <-w.events.Events:
			if !isOpen {
				return
			}
			w.note(happened, changed)

		case _, isOpen := <-w.events.Errors: // The system's queue has overflowed.
			if !isOpen {
				return
			}
			w.watchAll(changed)

		case <-settled:
			w.manager.NoteChanges(w.folder, slices.Sorted(maps.Keys(changed))...)
			clear(changed)
			settled = nil
		}

		if settled == nil && len(changed) > 0 {
			settled = time.After(settleTime)
		}
	}
}

func (w *watcher) watchAll(changed map[string]bool) {
	w.add(string(w.folder))
	changed[FileName] = true

	for _, name := range []string{RequestsFolder, TeamsFolder} {
		w.addTree(name)
		changed[name] = true
	}
}

func (w *watcher) note(happened fsnotify.Event, changed map[string]bool) {
	name, _ := w.folder.Relative(happened.Name)
	first, _, _ := strings.Cut(name, "/")

	isOurs := name == FileName || first == RequestsFolder || first == TeamsFolder
	if !isOurs || isHidden(path.Base(name)) {
		return
	}

	if happened.Has(fsnotify.Create) {
		w.addTree(name)
	}
	changed[name] = true
}

// addTree watches a subfolder and those under it. It follows no links.
func (w *watcher) addTree(name string) {
	_ = filepath.WalkDir(w.folder.Path(name), func(found string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir(): // One that has gone, or cannot be read, has nothing to show.
			return nil
		case isHidden(entry.Name()):
			return filepath.SkipDir
		default:
			w.add(found)
			return nil
		}
	})
}

func (w *watcher) add(folder string) {
	err := w.events.Add(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fsnotify.ErrClosed) {
		w.manager.reportWatchError(err)
	}
}
