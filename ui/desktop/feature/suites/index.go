package suites

import (
	"context"
	"maps"
	"path"
	"slices"
	"time"

	"a2adesk/core/base/event"
	"a2adesk/core/check"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/requests"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/desktop/loop"
)

// index is the UI thread's copy of the current workspace's requests and verdicts. It lists all the files, but reads
// one only when a view wants it, so that a large workspace opens as soon as a small one.
type index struct {
	bench     *workbench.Workbench
	onChanged func()

	in       *workspace.Environment
	isListed bool
	entries  []requests.Entry
	listErr  error
	// files has those of the wanted files that have been read.
	files    map[string]*requests.File
	wanted   map[string]bool
	verdicts map[requests.Ref]requests.Verdict

	listings     loop.Queue
	reads        loop.Queue
	verdictReads loop.Queue
}

func newIndex(bench *workbench.Workbench, onChanged func()) *index {
	x := &index{bench: bench, onChanged: onChanged, in: bench.Workspaces.Current()}
	x.clear()

	return x
}

func (x *index) clear() {
	x.isListed = false
	x.entries = nil
	x.listErr = nil
	x.files = map[string]*requests.File{}
	x.wanted = map[string]bool{}
}

func (x *index) folder() workspace.Folder { return x.in.Workspace.Folder }

func (x *index) start(onEnvironment func(isAnotherFolder bool), onFiles func(covers func(string) bool)) {
	event.Subscribe(x.bench.Client.Events, func(happened event.Event) {
		switch happened := happened.(type) {
		case workspace.Changed:
			loop.Post(func() { x.followEnvironment(onEnvironment) })
		case workspace.FilesChanged:
			loop.Post(func() { x.followFiles(happened, onFiles) })
		case requests.VerdictsChanged:
			loop.Post(x.readVerdicts)
		case workbench.BucketChanged:
			if happened.Name == requests.VerdictBucket {
				loop.Post(x.readVerdicts)
			}
		}
	})

	x.in = x.bench.Workspaces.Current()
	x.list()
	x.readVerdicts()
}

func (x *index) followEnvironment(onEnvironment func(isAnotherFolder bool)) {
	before := x.in
	x.in = x.bench.Workspaces.Current()

	isAnotherFolder := x.folder() != before.Workspace.Folder
	if !isAnotherFolder && x.in.Name == before.Name {
		return
	}

	if isAnotherFolder {
		x.clear()
		x.list()
	}

	x.verdicts = nil
	x.readVerdicts()

	onEnvironment(isAnotherFolder)
	x.onChanged()
}

func (x *index) followFiles(changed workspace.FilesChanged, onFiles func(covers func(string) bool)) {
	paths := map[string]bool{}
	for _, name := range changed.Paths {
		if workspace.IsAtOrUnder(name, requests.Root) {
			paths[name] = true
		}
	}
	if len(paths) == 0 || changed.Folder != x.folder() {
		return
	}

	covers := func(name string) bool {
		for ; name != "."; name = path.Dir(name) {
			if paths[name] {
				return true
			}
		}
		return false
	}

	x.list()
	x.read(slices.DeleteFunc(slices.Collect(maps.Keys(x.wanted)), func(name string) bool { return !covers(name) }))
	onFiles(covers)
}

func (x *index) list() {
	folder := x.folder()

	x.listings.Replace(func(context.Context) func() {
		entries, err := requests.List(folder, requests.Root)

		return func() {
			if folder == x.folder() {
				x.isListed = true
				x.entries = entries
				x.listErr = err
				x.onChanged()
			}
		}
	})
}

// want has some files read, now and whenever they change.
func (x *index) want(names ...string) {
	var unread []string
	for _, name := range names {
		if !x.wanted[name] {
			x.wanted[name] = true
			unread = append(unread, name)
		}
	}

	x.read(unread)
}

// read works in short spells, so that the rows fill in as it goes, and a file that is wanted later need not wait.
func (x *index) read(names []string) {
	const spell = 50 * time.Millisecond

	if len(names) == 0 {
		return
	}

	folder := x.folder()
	x.reads.Add(func(context.Context) func() {
		files := map[string]*requests.File{}
		for start := time.Now(); len(names) > 0 && time.Since(start) < spell; names = names[1:] {
			files[names[0]] = x.bench.Requests.Read(folder, names[0])
		}

		return func() {
			if folder == x.folder() {
				maps.Copy(x.files, files)
				x.read(names)
				x.onChanged()
			}
		}
	})
}

func (x *index) readVerdicts() {
	in := x.in

	x.verdictReads.Replace(func(context.Context) func() {
		verdicts, _ := x.bench.Requests.Verdicts.In(in) // A case whose verdict cannot be read shows none.

		var failing []string
		for ref, verdict := range verdicts {
			if verdict.Outcome == check.Failed {
				failing = append(failing, ref.File)
			}
		}

		return func() {
			if in.Name == x.in.Name && in.Workspace.Folder == x.folder() {
				x.verdicts = verdicts
				x.want(failing...) // A folder shows a failure even while it is folded.
				x.onChanged()
			}
		}
	})
}

// filesUnder returns the files in a folder, at any depth.
func (x *index) filesUnder(folder string) []requests.Ref {
	var files []requests.Ref
	for _, entry := range x.entries {
		if !entry.IsFolder && workspace.IsAtOrUnder(entry.Name, folder) {
			files = append(files, requests.Ref{File: entry.Name})
		}
	}

	return files
}
