package textedit

import (
	"slices"
	"strings"
)

// maxHistoryBytes is how much replaced text is kept. Beyond it the oldest steps go, but never the last.
const maxHistoryBytes = 64 << 20

// editKind says which edits are undone together.
type editKind uint8

const (
	separateEdit editKind = iota
	typingEdit
	deletingEdit
)

// step is what one undo takes back.
type step struct {
	kind     editKind
	start    int
	removed  string
	inserted string
	before   Selection
	after    Selection
}

func (s step) size() int { return len(s.removed) + len(s.inserted) }

// absorb extends the step by the edit that follows it, if they are one word typed or one run deleted.
func (s *step) absorb(next step) bool {
	within := next.start - s.start

	switch {
	case s.kind != next.kind || s.kind == separateEdit:
		return false
	case s.kind == typingEdit:
		if next.removed != "" || within < 0 || within > len(s.inserted) {
			return false
		}
		if next.inserted == " " && !strings.HasSuffix(s.inserted[:within], " ") {
			return false
		}
		s.inserted = s.inserted[:within] + next.inserted + s.inserted[within:]
	case within == 0:
		s.removed += next.removed
	case within == -len(next.removed):
		s.start = next.start
		s.removed = next.removed + s.removed
	default:
		return false
	}

	s.after = next.after
	return true
}

type history struct {
	done   []step
	undone []step
	// bytes is the size of the steps that are done.
	bytes int
	// isOpen is set while the last step may still grow.
	isOpen bool
}

func (h *history) endStep() { h.isOpen = false }

func (h *history) record(next step) {
	h.undone = nil
	h.bytes += next.size()
	if !h.isOpen || !h.done[len(h.done)-1].absorb(next) {
		h.done = append(h.done, next)
	}
	h.isOpen = true

	for h.bytes > maxHistoryBytes && len(h.done) > 1 {
		h.bytes -= h.done[0].size()
		h.done = slices.Delete(h.done, 0, 1)
	}
}

// CanUndo reports whether there is an edit to take back.
func (d *Document) CanUndo() bool { return len(d.history.done) > 0 }

// CanRedo reports whether there is an undo to take back.
func (d *Document) CanRedo() bool { return len(d.history.undone) > 0 }

// Undo takes back the last edit, if there is one.
func (d *Document) Undo() {
	if !d.CanUndo() {
		return
	}

	last := moveLast(&d.history.done, &d.history.undone)
	d.history.bytes -= last.size()
	d.revise(last.start, last.inserted, last.removed, last.before)
}

// Redo takes back the last undo, if there is one.
func (d *Document) Redo() {
	if !d.CanRedo() {
		return
	}

	last := moveLast(&d.history.undone, &d.history.done)
	d.history.bytes += last.size()
	d.revise(last.start, last.removed, last.inserted, last.after)
}

// revise replaces a text at an offset without recording that.
func (d *Document) revise(start int, old, text string, selection Selection) {
	d.history.endStep()
	d.closers = nil
	d.splice(Range{Start: start, End: start + len(old)}, text, selection)
}

func moveLast(from, to *[]step) step {
	last := (*from)[len(*from)-1]
	*from = (*from)[:len(*from)-1]
	*to = append(*to, last)
	return last
}
