package teams

import (
	"context"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
	"a2adesk/core/team"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// maxFormHeight leaves room for the conversation above the form.
const maxFormHeight = 230

// teamForm has a field for each input of the steps, above the message box. It keeps its values after a send.
type teamForm struct {
	*kit.Box
	page   *Page
	jobs   loop.Queue
	fields *kit.Box

	// values includes those of fields that the current steps lack.
	values *jsondoc.Value
	// sent has the values that the conversation has been given.
	sent *jsondoc.Value
	// schema is the text of the one that the fields are from. They are rebuilt only if it changes.
	schema  string
	isBuilt bool
	// form is the view of the fields, and hasFields is set once they are in it.
	form       kit.View
	hasFields  bool
	wantsFocus bool
}

func newTeamForm(page *Page) *teamForm {
	f := &teamForm{page: page, fields: kit.Column(10).PadEach(2, 12, 10, 12)}

	hide := kit.NewIconButton(kit.IconClose, "Hide the form", func() { f.setOpen(false) })
	heading := kit.Row(0, kit.Grow(kit.NewLabel("FORM", theme.Section)), hide).PadEach(5, 8, 0, 12)
	body := kit.NewScroll(f.fields).WithMaxHeight(maxFormHeight)
	f.Box = kit.Hidden(kit.Column(2, heading, body).PadEach(0, 0, 1, 0).Outlined())

	return f
}

func (f *teamForm) setOpen(open bool) {
	f.SetShown(open)
	f.update()
	f.page.host.Changed()

	f.wantsFocus = open
	if open {
		f.focusIfWanted()
	} else {
		f.page.Focus()
	}
}

// focusIfWanted moves the focus to the first field of a form that has just been opened, once it has fields.
func (f *teamForm) focusIfWanted() {
	if f.wantsFocus && f.hasFields {
		f.wantsFocus = false
		kit.Focus(f.form)
	}
}

// update gives the form the fields of the steps that the next request is for.
func (f *teamForm) update() {
	if !f.Visible() {
		return
	}

	steps := f.page.nextSteps()
	roster := f.page.roster

	f.jobs.Replace(func(context.Context) func() {
		doc := team.InputForm(steps, roster)
		return func() { f.showFields(doc) }
	})
}

func (f *teamForm) showFields(doc *jsondoc.Value) {
	text := doc.String()
	if f.isBuilt && text == f.schema {
		return
	}
	f.schema = text
	f.isBuilt = true

	help := "Each value goes to every step that has the field. " +
		"If you leave one out, the specialist takes it from the request or asks you."
	if doc == nil {
		help = "No step of this plan has an input schema, so each gets the request as text."
	}

	onEdit := func(shape schema.Shape, edited *jsondoc.Value) {
		f.values = copyFields(f.values, edited, shape)
		f.page.planPane.update()
		f.page.composer.refresh()
	}
	onShown := func() {
		f.hasFields = true
		f.focusIfWanted()
	}

	f.hasFields = false
	f.wantsFocus = f.wantsFocus && doc != nil
	f.form = newSchemaForm(doc, f.values, onEdit, onShown)
	f.fields.Set(kit.NewText(help, theme.Caption), f.form)
}

// unsent returns the values that have been set since the conversation was last given any.
func (f *teamForm) unsent() *jsondoc.Value {
	if f.values.Len() == 0 {
		return nil
	}

	return f.values.MapChildren(func(key string, value *jsondoc.Value) *jsondoc.Value {
		if sent := f.sent.Get(key); sent != nil && jsondoc.Equal(sent, value) {
			return nil
		}
		return value
	})
}
