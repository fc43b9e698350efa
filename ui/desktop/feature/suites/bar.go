package suites

import (
	"encoding/json"
	"errors"
	"time"

	"a2adesk/core/workbench"
	"a2adesk/core/workbench/agents"
	"a2adesk/core/workbench/requests"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
)

// checkDelay is the time from an edit until it is compared with the file, and kept.
const checkDelay = 200 * time.Millisecond

// Composer is where a request is written.
type Composer interface {
	// Open shows a draft in place of what has been typed.
	Open(agents.Draft)
	// Draft returns the request without its secrets, and reports whether it had any.
	Draft() (draft agents.Draft, hadSecrets bool, err error)
	// IsSent reports whether the request has left its box for the conversation.
	IsSent() bool
	// StartOver starts a new conversation, with the request back in its box.
	StartOver()
}

// Bar ties a composer to a case, and sits above it. Unsaved edits are kept in the store, and the user is asked if the
// case's message changes on disk while there are some.
type Bar struct {
	*kit.Box
	feature   *Feature
	workspace *workspace.Workspace
	ref       requests.Ref
	composer  Composer
	saveAs    func()

	// onDisk is the case as it was last read or written, and shown is that as the composer shows it.
	onDisk   agents.Draft
	shown    agents.Draft
	isLoaded bool
	// theirs is the case as it is on disk now, if that clashes with unsaved edits.
	theirs *agents.Draft
	// readErr is why the case cannot be read now, and saveErr why it was not saved.
	readErr error
	saveErr error

	checkTimer loop.Timer
	// kept is the text of the edits that are in the store.
	kept     string
	isSaving bool
	// nextSaves wait for the one that is under way.
	nextSaves []func()

	view *barView
}

// NewBar makes the bar for a case of the current workspace. Its owner calls Load when the composer is ready, Edited
// after each change there, and Close. SaveAs saves the composer's request somewhere else.
func (f *Feature) NewBar(ref requests.Ref, composer Composer, saveAs func()) *Bar {
	b := &Bar{feature: f, workspace: f.bench.Workspaces.Current().Workspace, ref: ref, composer: composer, saveAs: saveAs}
	b.view = newBarView(b)
	b.Box = b.view.Box

	f.bars[b] = true
	return b
}

// Close keeps any unsaved edits for the next time.
func (b *Bar) Close() {
	b.checkTimer.Flush()
	delete(b.feature.bars, b)
}

// HasUnsavedEdits reports whether the composer differed from the case when it was last compared.
func (b *Bar) HasUnsavedEdits() bool { return b.view.unsaved.Visible() }

// CatchUp shows the latest verdict.
func (b *Bar) CatchUp() { b.view.catchUp() }

func encode(draft agents.Draft) string {
	text, _ := json.Marshal(draft) // All its types encode.
	return string(text)
}

// Load puts the case in the composer, or else the unsaved edits to it.
func (b *Bar) Load() {
	bench := b.feature.bench
	ref := b.ref

	var onDisk agents.Draft
	var edits workspace.Edits

	b.feature.change(func() (err error) {
		onDisk, err = bench.ReadRequest(b.workspace, ref)
		edits, _, _ = bench.Requests.UnsavedDrafts(b.workspace).Load(ref.Path(), encode(onDisk)) // The case opens anyway.
		return err
	}, func(err error) {
		b.isLoaded = true
		b.readErr = err
		if err == nil {
			b.take(onDisk)
		} else {
			b.shown, _, _ = b.composer.Draft() // An empty composer is no edit.
		}

		var unsaved agents.Draft
		if json.Unmarshal([]byte(edits.Text), &unsaved) == nil {
			b.kept = edits.Text
			b.composer.Open(unsaved)

			if edits.IsClashing && err == nil {
				b.theirs = &onDisk
			}
		}

		b.check()
	})
}

// take shows a version of the case in place of any edits.
func (b *Bar) take(onDisk agents.Draft) {
	b.onDisk = onDisk
	b.theirs = nil
	b.saveErr = nil
	b.composer.Open(onDisk)

	shown, _, err := b.composer.Draft()
	if err != nil {
		shown = onDisk
	}
	b.shown = shown
}

// revert drops the unsaved edits.
func (b *Bar) revert() {
	if b.theirs != nil {
		b.take(*b.theirs)
	} else {
		b.take(b.onDisk)
	}

	b.check()
}

// Edited notes a change in the composer.
func (b *Bar) Edited() {
	if b.isLoaded && !b.checkTimer.IsPending() {
		b.saveErr = nil
		b.checkTimer.Start(checkDelay, b.check)
	}
}

// check compares the composer with the case, and keeps or drops the unsaved edits.
func (b *Bar) check() {
	b.checkTimer.Stop()

	draft, _, err := b.composer.Draft()
	isEdited := err != nil || !workbench.IsSameRequest(draft, b.shown)

	if !isEdited && b.theirs != nil {
		b.take(*b.theirs)
	}
	if err == nil { // Otherwise the last good edits stay in the store.
		b.keep(draft, isEdited)
	}

	b.view.unsaved.SetShown(isEdited)
	b.feature.host.Changed()
}

func (b *Bar) keep(draft agents.Draft, isEdited bool) {
	edits := workspace.Edits{IsClashing: b.theirs != nil}
	if isEdited {
		edits.Text = encode(draft)
	}
	if edits.Text == "" && b.kept == "" {
		return
	}

	b.kept = edits.Text
	unsaved := b.feature.bench.Requests.UnsavedDrafts(b.workspace)
	name := b.ref.Path()
	onDisk := encode(b.onDisk)

	b.feature.change(func() error {
		if edits.Text == "" {
			return unsaved.Discard(name)
		}
		return unsaved.Keep(name, onDisk, edits)
	}, b.feature.host.Report)
}

// follow goes with the case to another place. The host closes a bar whose case has been deleted.
func (b *Bar) follow(to requests.Ref) {
	if to == (requests.Ref{}) {
		b.checkTimer.Stop()
	} else if to != b.ref {
		b.ref = to
		b.reload()
	}
}

// reload takes a change on disk, unless that would replace unsaved edits.
func (b *Bar) reload() {
	ref := b.ref

	var onDisk agents.Draft
	b.feature.change(func() (err error) {
		onDisk, err = b.feature.bench.ReadRequest(b.workspace, ref)
		return err
	}, func(err error) {
		if ref != b.ref || !b.isLoaded || !b.feature.bars[b] {
			return
		}

		b.readErr = err
		switch {
		case err != nil:
		case encode(onDisk) == encode(b.onDisk):
			b.theirs = nil
		default:
			b.theirs = &onDisk
		}

		b.check()
	})
}

// Save writes the edits into the case.
func (b *Bar) Save() { b.save(nil) }

// keepMine saves the edits over the case's new version, and shows the result.
func (b *Bar) keepMine() {
	b.onDisk = *b.theirs
	b.theirs = nil

	b.save(func() {
		b.take(b.onDisk)
		b.check()
	})
}

var errClash = errors.New("the case has changed on disk")

// save calls onSaved, which may be nil, unless the user has to be asked or the write fails.
func (b *Bar) save(onSaved func()) {
	if !b.isLoaded || b.theirs != nil {
		return
	}
	if b.isSaving {
		b.nextSaves = append(b.nextSaves, onSaved)
		return
	}

	edited, hadSecrets, err := b.composer.Draft()
	if err != nil {
		b.saveErr = err
		b.check()
		return
	}

	bench := b.feature.bench
	ref := b.ref
	shown := b.shown
	known := encode(b.onDisk)

	var onDisk agents.Draft
	b.isSaving = true

	b.feature.change(func() (err error) {
		onDisk, err = bench.ReadRequest(b.workspace, ref)
		if err == nil && encode(onDisk) != known {
			err = errClash
		}
		if err == nil {
			err = bench.SaveRequest(b.workspace, ref, shown, edited)
		}
		if err == nil {
			onDisk, err = bench.ReadRequest(b.workspace, ref)
		}
		return err
	}, func(err error) {
		b.finishSave(onDisk, edited, err)

		if err == nil && !workbench.IsSameRequest(shown, edited) {
			b.feature.host.ReportDone(savedMessage(ref, hadSecrets))
		}
		if err == nil && onSaved != nil {
			onSaved()
		}

		waiting := b.nextSaves
		b.nextSaves = nil
		for _, next := range waiting {
			b.save(next)
		}
	})
}

func (b *Bar) finishSave(onDisk, edited agents.Draft, err error) {
	b.isSaving = false
	b.saveErr = nil

	switch {
	case errors.Is(err, errClash):
		b.theirs = &onDisk
	case err != nil:
		b.saveErr = err
	default:
		b.onDisk = onDisk
		b.shown = edited
	}

	b.check()
}

func (b *Bar) saveAndRun() {
	b.save(func() {
		if start := b.feature.runAction(b.ref); start != nil {
			start()
		}
	})
}
