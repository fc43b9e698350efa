// Package filesync ties a code editor to a file of a workspace.
//
// Unsaved edits are never lost. A masked copy is kept in the store, and comes back when the file is next opened. If the
// file changes or goes while it has such edits, the user is asked.
package filesync

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"a2adesk/core/base/event"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/view/code"
)

// settleDelay is the time from the last edit until the text is checked and kept.
const settleDelay = 350 * time.Millisecond

// jobs is shared by all files, so that one which is closed and opened again reads what it has just kept.
var jobs loop.Queue

// Options say which file to edit, and how.
type Options struct {
	Workspace *workspace.Workspace
	// Name is the file's path in the workspace, with slashes.
	Name string
	// Editor is empty. The file takes over its OnChanged and its Check.
	Editor *code.Editor
	// Check finds the problems in a text, in the background.
	Check func(text string) []code.Problem
	// Template, if it is set, is shown for a file that does not exist yet. Saving creates the file.
	Template string
	// OnChanged, if it is set, is called when the text or HasUnsavedEdits may have changed.
	OnChanged func()
}

// File is the editor, with any question above it and the first problem below it. Its owner adds the Save button, and
// must call Close.
type File struct {
	*kit.Box
	bench   *workbench.Workbench
	options Options

	notices  *kit.Box
	body     *kit.Box
	problems *kit.Box

	// onDisk is the text that was last read or written, even if the file has gone since.
	onDisk     string
	isLoaded   bool
	isMissing  bool
	isClashing bool
	showsBoth  bool
	isClosed   bool
	// isSaving is set during a write, and nextSaves wait for it.
	isSaving  bool
	nextSaves []func()
	// failure is the last error of reading or saving.
	failure error

	onLoaded    []func()
	settleTimer loop.Timer
	checks      loop.Queue
	unsubscribe func()
}

// Open starts to read a file.
func Open(bench *workbench.Workbench, options Options) *File {
	f := &File{
		bench:    bench,
		options:  options,
		notices:  kit.Column(0),
		body:     kit.Column(0, kit.EmptyState("Loading…", "")),
		problems: kit.Column(0),
	}
	f.Box = kit.Column(0, f.notices, kit.Grow(f.body), f.problems)

	options.Editor.Check = nil
	options.Editor.OnChanged = func(string) { f.edited() }

	f.unsubscribe = event.Subscribe(bench.Client.Events, f.followEvent)
	f.reload()

	return f
}

// Name returns the file's path in the workspace.
func (f *File) Name() string { return f.options.Name }

// Text returns the editor's text.
func (f *File) Text() string { return f.options.Editor.Text() }

// HasUnsavedEdits reports whether the user has changed the text since it was read or saved.
func (f *File) HasUnsavedEdits() bool { return f.isLoaded && f.Text() != f.onDisk }

// WhenLoaded calls fn once the text is in the editor, which may be at once.
func (f *File) WhenLoaded(fn func()) {
	if f.isLoaded {
		fn()
		return
	}

	f.onLoaded = append(f.onLoaded, fn)
}

// Revise changes the text as the user would: the change is unsaved, and can be undone.
func (f *File) Revise(text string) { f.options.Editor.Revise(text) }

// Revert drops the unsaved edits. Undo brings them back.
func (f *File) Revert() {
	f.isClashing = false
	f.failure = nil
	f.Revise(f.onDisk)
	f.settle()
}

// Flush keeps the latest edits without waiting for a pause in the typing, and then calls done, which may be nil.
func (f *File) Flush(done func()) {
	f.settleTimer.Flush()
	jobs.Add(func(context.Context) func() { return done })
}

// Close keeps any unsaved edits, and stops following the disk.
func (f *File) Close() {
	f.settleTimer.Flush()
	f.isClosed = true
	f.unsubscribe()
}

func (f *File) unsaved() workspace.Unsaved {
	return f.options.Workspace.Unsaved(f.bench.Store.Bucket(workspace.UnsavedBucket))
}

// followEvent runs on any goroutine.
func (f *File) followEvent(happened event.Event) {
	name := f.options.Name

	switch happened := happened.(type) {
	case workspace.Changed: // This is how a2adesk.yaml is announced. And a workspace is watched only while it is in use.
		loop.Post(f.reload)
	case workspace.FilesChanged:
		covers := func(path string) bool { return workspace.IsAtOrUnder(name, path) }
		if happened.Folder == f.options.Workspace.Folder && slices.ContainsFunc(happened.Paths, covers) {
			loop.Post(f.reload)
		}
	}
}

func (f *File) reload() {
	if f.isClosed {
		return
	}

	options := f.options
	unsaved := f.unsaved()

	jobs.Add(func(context.Context) func() {
		text, err := options.Workspace.Folder.Read(options.Name)
		isMissing := errors.Is(err, fs.ErrNotExist)
		if isMissing {
			text = options.Template
		} else if err != nil {
			return func() { f.fail(err) }
		}

		edits, hasEdits, err := unsaved.Load(options.Name, text)
		if err != nil {
			return func() { f.fail(err) }
		}
		if !hasEdits {
			edits.Text = text
		}

		return func() {
			switch {
			case f.isClosed:
			case f.isLoaded:
				f.followDisk(text, isMissing)
			default:
				f.load(text, isMissing, edits)
			}
		}
	})
}

func (f *File) load(text string, isMissing bool, edits workspace.Edits) {
	f.onDisk = text
	f.isLoaded = true
	f.isMissing = isMissing
	f.isClashing = edits.IsClashing && !isMissing
	f.failure = nil

	f.options.Editor.SetText(edits.Text)
	f.settle()

	for _, fn := range f.onLoaded {
		fn()
	}
	f.onLoaded = nil
}

// followDisk takes the file's new text, unless that would replace unsaved edits.
func (f *File) followDisk(text string, isMissing bool) {
	if isMissing {
		text = f.onDisk
	}
	if text == f.onDisk && isMissing == f.isMissing {
		return
	}

	hasEdits := f.HasUnsavedEdits()
	f.isClashing = !isMissing && (f.isClashing || (hasEdits && text != f.onDisk))
	f.onDisk = text
	f.isMissing = isMissing
	f.failure = nil

	if !hasEdits {
		f.Revise(text)
	}
	f.settle()
}

func (f *File) edited() {
	f.settleTimer.Start(settleDelay, f.settle)
	f.announce()
}

func (f *File) announce() {
	if f.options.OnChanged != nil {
		f.options.OnChanged()
	}
}

// settle brings the notices, the kept edits and the problems up to date with the text.
func (f *File) settle() {
	f.settleTimer.Stop()
	f.isClashing = f.isClashing && f.HasUnsavedEdits()

	f.showState()
	f.keepEdits()
	f.check()
	f.announce()
}

func (f *File) fail(err error) {
	f.failure = err
	f.showState()
}
