// Package formview draws a form, for the composer and for an agent's questions.
package formview

import (
	"context"
	"maps"
	"time"

	"a2adesk/core/spec/form"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// CheckPause keeps a message from flashing up while a value is half typed.
const CheckPause = 350 * time.Millisecond

// View is a form's widgets.
type View struct {
	*kit.Box
	Form *form.Form
	// OnEdit is called after each edit, OnChecked after each validation, and OnSubmit for Enter.
	OnEdit, OnChecked, OnSubmit func()

	editors  map[*form.Field]*editor
	order    []*editor // Those in use, from the top down.
	problems form.Problems
	// showAll also marks the fields that the user has not come to yet.
	showAll bool
	edits   int
	pause   loop.Timer
	checks  loop.Queue
}

// New draws a form.
func New(f *form.Form) *View {
	nothing := func() {}
	v := &View{Box: kit.Column(12), Form: f, OnEdit: nothing, OnChecked: nothing, OnSubmit: nothing}
	v.Reload()
	return v
}

// Reload draws the form afresh, after it has been loaded or reset.
func (v *View) Reload() {
	v.editors = map[*form.Field]*editor{}
	v.problems = nil
	v.showAll = false
	v.edits++
	v.sync()
	v.Check(func(*form.Snapshot) {})
}

// edit makes one change to a field on the user's behalf.
func (v *View) edit(edited *form.Field, change func()) {
	// Until the next check, nothing may show that was about the value before.
	maps.DeleteFunc(v.problems, func(f *form.Field, _ string) bool { return f == edited || v.problemOf(f) == "" })
	change()
	v.edits++
	v.sync()
	v.pause.Start(CheckPause, func() { v.Check(func(*form.Snapshot) {}) })
	v.OnEdit()
}

// sync makes the widgets follow the form. Editors are kept, so that typing is never disturbed.
func (v *View) sync() {
	v.order = v.order[:0]
	if root := v.Form.Root; root.Kind == form.Object && root.IsOpen() {
		v.Set(v.editorOf(root, bare).view)
	} else {
		v.Set(v.editorOf(root, labelled).view)
	}
}

// Check validates the form in the background, marks the fields, and then calls back.
func (v *View) Check(then func(checked *form.Snapshot)) {
	v.pause.Stop()
	snapshot := v.Form.Snapshot()
	edits := v.edits
	v.checks.Add(func(context.Context) func() {
		problems := snapshot.Check()
		return func() {
			if edits == v.edits {
				v.problems = problems
				v.sync()
				v.OnChecked()
			}
			then(snapshot)
		}
	})
}

// Submit checks the form, and calls back with its value if that passes. If not, it marks every
// field that has a problem and calls refused with the first of them.
func (v *View) Submit(accepted func(*form.Snapshot), refused func(first kit.View)) {
	v.showAll = true
	edits := v.edits
	v.Check(func(checked *form.Snapshot) {
		if edits != v.edits {
			v.Submit(accepted, refused)
			return
		}

		if len(v.problems) == 0 {
			accepted(checked)
			return
		}

		for _, e := range v.order {
			if v.problems[e.field] != "" {
				refused(e.view)
				return
			}
		}

		refused(v)
	})
}

// Problems counts the problems that are marked.
func (v *View) Problems() (count int) {
	for field := range v.problems {
		if v.problemOf(field) != "" {
			count++
		}
	}
	return count
}

func (v *View) problemOf(f *form.Field) string {
	// A container is touched by an edit inside it, which is too early to say what else it lacks.
	if v.showAll || f.Touched && f.Kind != form.Object {
		return v.problems[f]
	}
	return ""
}

var problemStyle = theme.Caption.In(theme.Bad)
