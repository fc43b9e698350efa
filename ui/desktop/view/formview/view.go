// Package formview shows a form as widgets, for the composer and for an agent's questions.
package formview

import (
	"context"
	"time"

	"a2adesk/core/spec/form"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// checkDelay is the time from the last edit to validation. It keeps a message from flashing up while
// a value is half typed.
const checkDelay = 350 * time.Millisecond

var problemStyle = theme.Caption.WithColor(theme.Error)

// View is a form's widgets.
type View struct {
	*kit.Box
	Form *form.Form
	// OnEdit is called after each edit.
	OnEdit func()
	// OnChecked is called after each validation.
	OnChecked func()
	// OnSubmit is called for Enter in a single-line field.
	OnSubmit func()

	editors map[*form.Field]*editor
	// shownEditors holds the editors that are in use, from the top down.
	shownEditors []*editor

	problems form.Problems
	// showAllProblems also marks the fields that the user has not touched.
	showAllProblems bool
	// version counts edits and reloads, so that a stale validation can be ignored.
	version    int
	checkTimer loop.Timer
	checks     loop.Queue
}

// New makes the widgets for a form.
func New(f *form.Form) *View {
	v := &View{
		Box:       kit.Column(12),
		Form:      f,
		OnEdit:    func() {},
		OnChecked: func() {},
		OnSubmit:  func() {},
	}
	v.Reload()
	return v
}

// Reload rebuilds the widgets, after the form has been loaded or reset.
func (v *View) Reload() {
	v.editors = map[*form.Field]*editor{}
	v.problems = nil
	v.showAllProblems = false
	v.version++

	v.sync()
	v.markProblems()
}

// edit makes one change to a field on the user's behalf.
func (v *View) edit(edited *form.Field, change func()) {
	// Drop the edited field's problem, and those that are not shown but that the edit might reveal.
	// They describe the value before the edit.
	for field := range v.problems {
		if field == edited || v.shownProblem(field) == "" {
			delete(v.problems, field)
		}
	}

	change()
	v.version++
	v.sync()

	v.checkTimer.Start(checkDelay, v.markProblems)
	v.OnEdit()
}

// sync updates the widgets from the form. It reuses the editors, so that typing is not interrupted.
func (v *View) sync() {
	root := v.Form.Root
	mode := labelled
	if root.Kind == form.Object && root.IsOpen() {
		mode = unlabelled
	}

	v.shownEditors = v.shownEditors[:0]
	v.Set(v.syncEditor(root, mode).view)
}

// markProblems is Check with no callback.
func (v *View) markProblems() {
	v.Check(func(*form.Snapshot) {})
}

// Check validates the form in the background, marks the fields that have problems, and calls onDone.
func (v *View) Check(onDone func(checked *form.Snapshot)) {
	v.checkTimer.Stop()
	snapshot := v.Form.Snapshot()
	version := v.version

	v.checks.Add(func(context.Context) func() {
		problems := snapshot.Check()
		return func() {
			if version == v.version {
				v.problems = problems
				v.sync()
				v.OnChecked()
			}

			onDone(snapshot)
		}
	})
}

// Submit validates the form, and calls onValid with its value if there are no problems. Otherwise it
// marks every field that has one, and calls onInvalid with the first of them.
func (v *View) Submit(onValid func(*form.Snapshot), onInvalid func(first kit.View)) {
	v.showAllProblems = true
	version := v.version

	v.Check(func(checked *form.Snapshot) {
		switch {
		case version != v.version: // The form was edited during the check.
			v.Submit(onValid, onInvalid)
		case len(v.problems) == 0:
			onValid(checked)
		default:
			onInvalid(v.firstInvalidField())
		}
	})
}

// firstInvalidField returns the view of the first field with a problem, or else the whole form.
func (v *View) firstInvalidField() kit.View {
	for _, e := range v.shownEditors {
		if v.problems[e.field] != "" {
			return e.view
		}
	}
	return v
}

// ProblemCount returns the number of problems that are shown.
func (v *View) ProblemCount() int {
	count := 0
	for field := range v.problems {
		if v.shownProblem(field) != "" {
			count++
		}
	}
	return count
}

// shownProblem returns a field's problem, or "" if it has none or it is too early to show it.
func (v *View) shownProblem(f *form.Field) string {
	// Any edit inside an object touches it, and that is too early to say what else it lacks.
	wasEdited := f.Touched && f.Kind != form.Object
	if v.showAllProblems || wasEdited {
		return v.problems[f]
	}
	return ""
}
