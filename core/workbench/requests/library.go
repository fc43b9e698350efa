package requests

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"
	"sync"

	"a2adesk/core/base/event"
	"a2adesk/core/base/kv"
	"a2adesk/core/workbench/workspace"
)

// Library reads and arranges the requests of any workspace. It is safe for concurrent use.
type Library struct {
	Verdicts Verdicts

	workspaces *workspace.Manager
	bucket     func(name string) kv.Bucket

	mu sync.Mutex
	// parsed has the files that have been read, by absolute path. Reading one costs far less than parsing it.
	parsed map[string]parsedFile
}

type parsedFile struct {
	*File
	textDigest string
}

// NewLibrary reads nothing until it is asked.
func NewLibrary(workspaces *workspace.Manager, bucket func(name string) kv.Bucket, events *event.Bus) *Library {
	return &Library{
		Verdicts:   NewVerdicts(bucket(VerdictBucket), events),
		workspaces: workspaces,
		bucket:     bucket,
		parsed:     map[string]parsedFile{},
	}
}

// UnsavedDrafts returns the edits that were made to a workspace's cases in a composer, under each one's Ref.Path.
func (l *Library) UnsavedDrafts(w *workspace.Workspace) workspace.Unsaved {
	return w.Unsaved(l.bucket("unsaved-requests"))
}

// unsavedIn returns both kinds of unsaved edits: to a file's text, and to a case in a composer.
func (l *Library) unsavedIn(w *workspace.Workspace) []workspace.Unsaved {
	return []workspace.Unsaved{w.Unsaved(l.bucket(workspace.UnsavedBucket)), l.UnsavedDrafts(w)}
}

// Entry is a file or a folder.
type Entry struct {
	Name     string
	IsFolder bool
}

// Depth is zero for what is right under Root.
func (e Entry) Depth() int { return strings.Count(e.Name, "/") - 1 }

// List returns the folders and the suites under a folder, as a tree shows them: each folder before what is in it, and
// before the files beside it. It opens no file. After an error, it still returns all that it could list.
func List(folder workspace.Folder, name string) ([]Entry, error) {
	found, err := folder.List(name)

	var folders, files []string
	for _, entry := range found {
		if entry.IsDir() {
			folders = append(folders, path.Join(name, entry.Name()))
		} else if workspace.IsYAML(entry.Name()) {
			files = append(files, path.Join(name, entry.Name()))
		}
	}

	slices.SortFunc(folders, compareNames)
	slices.SortFunc(files, compareNames)

	var entries []Entry
	for _, subfolder := range folders {
		inside, insideErr := List(folder, subfolder)
		err = errors.Join(err, insideErr)

		entries = append(entries, Entry{Name: subfolder, IsFolder: true})
		entries = append(entries, inside...)
	}
	for _, file := range files {
		entries = append(entries, Entry{Name: file})
	}

	return entries, err
}

func compareNames(a, b string) int {
	return cmp.Or(strings.Compare(strings.ToLower(Title(a)), strings.ToLower(Title(b))), strings.Compare(a, b))
}

// Read describes a file as it is on disk now.
func (l *Library) Read(folder workspace.Folder, name string) *File {
	text, err := folder.Read(name)
	if err != nil {
		return brokenFile(name, err)
	}

	textDigest := digest(text)

	l.mu.Lock()
	known := l.parsed[folder.Path(name)]
	l.mu.Unlock()

	if known.textDigest == textDigest {
		return known.File
	}

	file := Describe(name, text)

	l.mu.Lock()
	defer l.mu.Unlock()
	l.parsed[folder.Path(name)] = parsedFile{File: file, textDigest: textDigest}

	return file
}

// ReadAll describes every file of a workspace, in the order of List.
func (l *Library) ReadAll(folder workspace.Folder) ([]*File, error) {
	entries, err := List(folder, Root)

	var files []*File
	for _, entry := range entries {
		if !entry.IsFolder {
			files = append(files, l.Read(folder, entry.Name))
		}
	}

	return files, err
}
