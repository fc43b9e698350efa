package compose

import (
	"context"
	"time"

	"a2adesk/ui/desktop/loop"
)

// draftSaveDelay is how long after the last edit the draft is saved.
const draftSaveDelay = 400 * time.Millisecond

// DraftStore writes the composer's drafts to the store, in the background.
type DraftStore struct {
	// Owner is the id under which the latest drafts are stored. It is the agent's unless it is changed.
	Owner string

	composer *Composer

	// unsaved is the editor that the timer will save.
	unsaved *editor
	timer   loop.Timer
	jobs    loop.Queue
}

// Flush saves the draft at once, if it has changed.
func (d *DraftStore) Flush() { d.timer.Flush() }

// Discard drops the edits that have not been saved yet. Call it when the agent is being removed.
func (d *DraftStore) Discard() { d.timer.Stop() }

func (d *DraftStore) saveSoon(e *editor) {
	if saved := d.composer.Saved; saved.isOpen() {
		e.wasEdited = true
		saved.OnEdited()

		return
	}

	if d.unsaved != e {
		d.Flush()
	}

	d.unsaved = e
	e.wasEdited = true

	d.timer.Start(draftSaveDelay, func() {
		// A message that waits for its turn is in no run yet, so the draft keeps it.
		draft := e.draft()
		draft.Text = joinTexts(d.composer.Outbox.waitingText(e), draft.Text)

		draft, err := draft.WithoutPasswords(e.passwords())
		if err != nil {
			return // The last good draft stays in the store.
		}

		d.write(func() error { return d.composer.bench.Drafts.SaveLatest(d.Owner, draft) })
	})
}

// write changes the store after any earlier write, and reports a failure.
func (d *DraftStore) write(change func() error) {
	d.jobs.Add(func(context.Context) func() {
		if err := change(); err != nil {
			return func() { d.composer.notice.report(err) }
		}

		return nil
	})
}

// joinTexts puts two messages in one box. Either may be empty.
func joinTexts(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}

	return first + "\n" + second
}
