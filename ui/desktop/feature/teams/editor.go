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

// editor has the settings of one step of the plan, in the place of the empty conversation.
type editor struct {
	*kit.Box
	planPane *planPane

	// stepID is empty while no step is edited.
	stepID string
	// inputErrors holds, by label, the errors of the inputs whose text could not be put in the plan.
	inputErrors map[string]error
}

func newEditor(parent *planPane) *editor {
	return &editor{Box: kit.Column(0), planPane: parent}
}

// validate returns an error if any input holds text that could not be put in the plan.
func (e *editor) validate() error {
	errs := slices.Collect(maps.Values(e.inputErrors))
	if err := errors.Join(errs...); err != nil {
		return fault.New(fault.Usage, "%v", err).WithHint("Nothing was sent.")
	}

	return nil
}

func (e *editor) setContent(views ...kit.View) {
	body := kit.Column(12, views...).Pad(theme.Margin, 14)
	e.Set(kit.Grow(kit.NewScroll(body)))
}

// show edits a step or, if the plan has none with that id, nothing.
func (e *editor) show(stepID string) {
	e.inputErrors = map[string]error{}

	steps := e.planPane.plan.Steps
	if i := indexOfStep(steps, stepID); i >= 0 {
		e.stepID = stepID
		e.setContent(newStepForm(e, steps[i]).views()...)
		return
	}

	e.stepID = ""
	e.Set()
}

func indexOfStep(steps []team.Step, id string) int {
	return slices.IndexFunc(steps, func(s team.Step) bool { return s.ID == id })
}

// copyFields returns dst with each field that a shape names replaced by src's, or removed if src lacks it.
// Other members of dst are kept, because a later plan may have fields for them again.
func copyFields(dst, src *jsondoc.Value, shape schema.Shape) *jsondoc.Value {
	for _, name := range shape.Names() {
		dst = dst.With(name, src.Get(name))
	}

	return dst
}

// newSchemaForm returns a box in which a schema's form appears once the schema is compiled, or nil if
// there is no schema. The form starts with those of the values that it has fields for.
func newSchemaForm(doc, values *jsondoc.Value, onEdit func(schema.Shape, *jsondoc.Value), onShown func()) kit.View {
	if doc == nil {
		return nil
	}

	box := kit.Column(0)
	loop.Go(func(context.Context) func() {
		loaded, err := schema.Load(doc)
		if err != nil {
			unusable := fault.New(fault.CardInvalid, "The input's schema cannot be used: %v", err)
			return func() { box.Set(kit.ErrorNotice(unusable)) }
		}
		shape := loaded.Shape()

		return func() {
			model := form.New(loaded)
			if initial := copyFields(nil, values, shape); initial.Len() > 0 {
				model.Load(initial, nil)
			}

			view := formview.New(model)
			view.OnEdit = func() { onEdit(shape, model.Snapshot().Value) }
			box.Set(view)
			onShown()
		}
	})

	return box
}
