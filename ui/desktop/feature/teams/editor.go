package teams

import (
	"context"
	"errors"
	"maps"
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/form"
	"a2adesk/core/spec/schema"
	"a2adesk/core/team"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/formview"
)

// editor is the pane beside the plan: the team's form, or one step's settings.
type editor struct {
	*kit.Box
	planner *planner
	// stepID is empty while the team's form is on show.
	stepID string
	// shared is the schema of the team's form on show, which is built again only if that changes.
	shared string
	forms  loop.Queue
	// unreadable holds, by label, what is wrong with the boxes on show whose text is not in the plan.
	unreadable map[string]error
}

func newEditor(pl *planner) *editor {
	return &editor{Box: kit.Column(0), planner: pl, shared: "none yet"}
}

func (e *editor) problem() error {
	if err := errors.Join(slices.Collect(maps.Values(e.unreadable))...); err != nil {
		return fault.New(fault.Usage, "%v", err).WithHint("Nothing was sent.")
	}
	return nil
}

func (e *editor) set(views ...kit.View) {
	e.Set(kit.Grow(kit.NewScroll(kit.Column(12, views...).Pad(theme.Margin, 14))))
}

// show edits a step or, if the plan has none of that id, the team's form.
func (e *editor) show(stepID string) {
	pl := e.planner
	e.unreadable = map[string]error{}
	if i := slices.IndexFunc(pl.plan.Steps, func(s team.Step) bool { return s.ID == stepID }); i >= 0 {
		e.stepID = stepID
		e.shared = "a step"
		e.showStep(pl.plan.Steps[i])
		return
	}

	e.stepID = ""
	steps := pl.plan.Steps
	roster := pl.page.roster
	e.forms.Replace(func(context.Context) func() {
		doc := team.Form(steps, roster)
		return func() {
			if e.stepID != "" || doc.String() == e.shared {
				return
			}

			e.shared = doc.String()
			about := "Each value goes to every step that has the field. A specialist takes what you leave out from the request, or asks."
			if doc == nil {
				about = "No step of this plan has an input schema, so each gets the request as text."
			}

			e.set(kit.Column(3, kit.NewLabel("Input", theme.Heading), kit.NewText(about, theme.Caption)), formOf(doc, pl.input, func(value *jsondoc.Value) {
				pl.input = merged(pl.input, doc, value)
				pl.show()
			}))
		}
	})
}

// merged puts a form's value in place of the fields that the form has, and keeps the rest for when they are back.
func merged(all, doc, value *jsondoc.Value) *jsondoc.Value {
	for _, field := range doc.Get("properties").Members() {
		all = all.With(field.Key, value.Get(field.Key))
	}
	return all
}

// formOf returns the place where a schema's form appears once it is compiled, with those of some values that it has fields for.
func formOf(doc, values *jsondoc.Value, edited func(*jsondoc.Value)) kit.View {
	if doc == nil {
		return nil
	}

	place := kit.Column(0)
	loop.Go(func(context.Context) func() {
		loaded, err := schema.Load(doc)
		return func() {
			if err != nil {
				place.Set(kit.Problem(fault.New(fault.CardInvalid, "The input's schema cannot be used: %v", err)))
				return
			}

			filled := form.New(loaded)
			if known := merged(nil, doc, values); known.Len() > 0 {
				filled.Load(known, nil)
			}

			view := formview.New(filled)
			view.OnEdit = func() { edited(filled.Snapshot().Value) }
			place.Set(view)
		}
	})

	return place
}
