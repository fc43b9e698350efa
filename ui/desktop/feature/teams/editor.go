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

// noTeamForm is the value of editor.teamSchema while the team's form is not shown. It cannot be empty,
// because that is the text of a plan with no input schema.
const noTeamForm = "not shown"

// editor is the pane beside the plan. It shows either the team's form or one step's settings.
type editor struct {
	*kit.Box
	planPane *planPane
	formJobs loop.Queue

	// stepID is empty while the team's form is shown.
	stepID string
	// teamSchema is the text of the schema of the team's form. The form is rebuilt only if it changes.
	teamSchema string
	// inputErrors holds, by label, the errors of the inputs whose text could not be put in the plan.
	inputErrors map[string]error
}

func newEditor(parent *planPane) *editor {
	return &editor{Box: kit.Column(0), planPane: parent, teamSchema: noTeamForm}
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

// show edits a step or, if the plan has none with that id, the team's form.
func (e *editor) show(stepID string) {
	e.inputErrors = map[string]error{}

	steps := e.planPane.plan.Steps
	if i := indexOfStep(steps, stepID); i >= 0 {
		e.stepID = stepID
		e.teamSchema = noTeamForm
		e.setContent(newStepForm(e, steps[i]).views()...)
		return
	}

	e.stepID = ""
	roster := e.planPane.page.roster
	e.formJobs.Replace(func(context.Context) func() {
		doc := team.InputForm(steps, roster)
		return func() { e.showTeamForm(doc) }
	})
}

func indexOfStep(steps []team.Step, id string) int {
	return slices.IndexFunc(steps, func(s team.Step) bool { return s.ID == id })
}

// showTeamForm shows the form of a schema, unless it is already shown or a step has been selected since.
func (e *editor) showTeamForm(doc *jsondoc.Value) {
	if e.stepID != "" {
		return
	}

	text := doc.String()
	if text == e.teamSchema {
		return
	}
	e.teamSchema = text

	help := "Each value goes to every step that has the field. " +
		"If you leave one out, the specialist takes it from the request or asks you."
	if doc == nil {
		help = "No step of this plan has an input schema, so each gets the request as text."
	}
	heading := kit.Column(3, kit.NewLabel("Input", theme.Heading), kit.NewText(help, theme.Caption))

	pane := e.planPane
	fields := newSchemaForm(doc, pane.input, func(shape schema.Shape, edited *jsondoc.Value) {
		pane.input = copyFields(pane.input, edited, shape)
		pane.update()
	})

	e.setContent(heading, fields)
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
func newSchemaForm(doc, values *jsondoc.Value, onEdit func(schema.Shape, *jsondoc.Value)) kit.View {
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
		}
	})

	return box
}
