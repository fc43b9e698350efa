package filesync

import (
	"context"
	"errors"

	"a2adesk/core/workbench/workspace"
)

// Save writes the text, even if it has problems, and then calls onSaved, which may be nil. It does not write over a
// change on disk, or write a secret: it says so above the editor instead.
func (f *File) Save(onSaved func()) {
	if !f.isLoaded || f.isClashing {
		return
	}
	if f.isSaving {
		f.nextSaves = append(f.nextSaves, onSaved)
		return
	}

	options := f.options
	text := f.Text()
	before := f.onDisk
	if f.isMissing {
		before = ""
	}

	f.isSaving = true
	f.settleTimer.Stop()
	f.keepEdits() // The write may fail, and the window may close before that is known.
	unsaved := f.unsaved()

	jobs.Add(func(context.Context) func() {
		err := options.Workspace.Save(options.Name, before, text)
		if err == nil {
			_ = unsaved.Discard(options.Name) // Edits that equal the file are harmless.
		}

		return func() { f.finishSave(text, err, onSaved) }
	})
}

func (f *File) finishSave(text string, err error, onSaved func()) {
	f.isSaving = false
	f.failure = nil

	clash, isClash := errors.AsType[*workspace.Clash](err)
	switch {
	case isClash:
		f.followDisk(clash.OnDisk, clash.IsGone)
	case err != nil:
		f.failure = err
	default:
		f.onDisk = text
		f.isMissing = false
	}
	f.settle()

	if err == nil && onSaved != nil {
		onSaved()
	}

	waiting := f.nextSaves
	f.nextSaves = nil
	for _, next := range waiting {
		f.Save(next)
	}
}

// keepEdits stores the unsaved edits, or drops the stored ones if there are none.
func (f *File) keepEdits() {
	name := f.options.Name
	unsaved := f.unsaved()
	onDisk := f.onDisk
	edits := workspace.Edits{Text: f.Text(), IsClashing: f.isClashing}

	jobs.Add(func(context.Context) func() {
		var err error
		if edits.Text == onDisk {
			err = unsaved.Discard(name)
		} else {
			err = unsaved.Keep(name, onDisk, edits)
		}

		if err != nil {
			return func() { f.fail(err) }
		}
		return nil
	})
}
