package compose

import (
	"cmp"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/form"
	"a2adesk/core/spec/schema"
	"a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/formview"
)

// mode is a way to write a request. Drafts store it.
type mode string

const (
	formMode mode = "form"
	jsonMode mode = "json"
	textMode mode = "text"
)

var modes = []mode{formMode, jsonMode, textMode}

// editor is the request being written for one skill. The form and the JSON box edit one value, and
// whichever was edited last holds it.
type editor struct {
	skill    choice
	schema   *schema.Schema
	mode     mode
	composer *Composer

	form       *formview.View
	json       *formview.JSONBox
	text       *kit.Input
	textView   kit.View
	extras     agents.Extras
	jsonIsLast bool
	wasEdited  bool
	// replaced is what the user last typed, while samples and the like stand in its place.
	replaced *agents.Draft
}

func newEditor(c *Composer, skill choice) *editor {
	e := &editor{composer: c, skill: skill, mode: textMode, jsonIsLast: true}
	edited := c.edited
	checked := c.refresh
	e.schema, _ = skill.Input.Schema() // The composer shows the error.

	e.json = formview.NewJSONBox(e.schema, func() {
		e.jsonIsLast = true
		edited()
	}, checked)

	e.text = kit.NewInput("Type a message").Lines(5, 18)
	e.text.OnChanged = func(string) { edited() }
	e.textView = kit.Column(12, e.text, e.examples())
	if e.schema != nil {
		e.mode, e.jsonIsLast, e.form = formMode, false, formview.New(form.New(e.schema))
		e.form.OnChecked = checked
		e.form.OnEdit = func() {
			e.jsonIsLast = false
			edited()
		}
	}

	return e
}

func (e *editor) examples() kit.View {
	if len(e.skill.Examples) == 0 {
		return nil
	}

	column := kit.Column(4, kit.NewLabel("EXAMPLES", theme.Section))
	for _, example := range e.skill.Examples[:min(len(e.skill.Examples), 30)] {
		column.Add(kit.Row(0, kit.NewButton(kit.Link, example, func() { e.useExample(example) })))
	}
	return column
}

// useExample puts an example in the form if it is data for one, and otherwise in the text box.
func (e *editor) useExample(example string) {
	draft := e.draft()
	if value, _ := jsondoc.Parse(example); value.Kind() == jsondoc.Object && e.form != nil {
		draft.Mode = string(formMode)
		draft.Data = value.Indented()
		draft.Typed = nil
	} else {
		draft.Mode = string(textMode)
		draft.Text = example
	}

	e.composer.replace(e, draft, "Filled in an example")
	kit.Focus(e.view())
}

func (e *editor) view() kit.View {
	switch e.mode {
	case formMode:
		return e.form
	case jsonMode:
		return e.json
	default:
		return e.textView
	}
}

func (e *editor) setValue(value *jsondoc.Value, typed map[string]string) {
	e.json.SetText(value.Indented())
	if e.form == nil {
		return
	}

	e.jsonIsLast = false
	if value == nil {
		e.form.Form.Reset()
	} else {
		e.form.Form.Load(value, typed)
	}

	e.form.Reload()
}

// setMode carries the value over. JSON that does not parse cannot become a form, and stays as it is.
func (e *editor) setMode(next mode) error {
	switch {
	case next == jsonMode && !e.jsonIsLast:
		e.json.SetText(e.form.Form.Snapshot().Value.Indented())
	case next == formMode && e.jsonIsLast:
		value, err := e.json.Value()
		if err != nil {
			e.mode = jsonMode
			return fault.New(fault.Usage, "The JSON cannot be shown as a form: %v", err).WithHint("Correct it, or clear it to start again.")
		}
		e.setValue(value, nil)
	}

	e.mode = next
	return nil
}

func (e *editor) problems() int {
	switch e.mode {
	case formMode:
		return e.form.Problems()
	case jsonMode:
		return e.json.Problems
	default:
		return 0
	}
}

// draft returns all that the editor holds, passwords included.
func (e *editor) draft() agents.Draft {
	draft := agents.Draft{SkillID: e.skill.ID, MediaType: e.skill.key.mediaType, Mode: string(e.mode), Text: e.text.Text(), Data: e.json.Text(), Extras: e.extras}
	if !e.jsonIsLast {
		snapshot := e.form.Form.Snapshot()
		draft.Data = snapshot.Value.Indented()
		draft.Typed = snapshot.Typed
	}
	return draft
}

// storable returns the draft with its passwords left out.
func (e *editor) storable() (agents.Draft, error) {
	c := e.composer.card

	var skill *card.Skill
	if e.skill.ID != "" {
		skill = c.Skill(e.skill.ID)
	}

	return e.draft().WithoutPasswords(request.PasswordsOf(c, skill, nil))
}

func (e *editor) restore(draft agents.Draft) {
	e.text.SetText(draft.Text)
	e.extras = draft.Extras
	value, err := jsondoc.Parse(draft.Data)
	isBroken := err != nil && strings.TrimSpace(draft.Data) != ""
	e.setValue(value, draft.Typed)
	e.json.SetText(draft.Data)
	e.mode = cmp.Or(mode(draft.Mode), e.mode)
	e.jsonIsLast = e.jsonIsLast || isBroken
	if e.mode == formMode && e.jsonIsLast {
		e.mode = jsonMode
	}
}

// note says where the form comes from, if that is not the card.
func (e *editor) note() kit.View {
	input := e.skill.Input
	if _, err := input.Schema(); err != nil {
		return kit.Notice(fault.New(fault.CardInvalid, "The skill's schema cannot be used: %v", err).WithHint("You can still send JSON or text."), theme.Warn)
	}

	switch {
	case input == nil:
	case input.Doc == nil:
		return kit.NewText("This skill's schema is at a URL and has not been fetched. The Card tab can fetch it.", theme.Caption)
	case input.Origin == card.Inferred:
		return kit.Row(6, kit.NewPill(kit.Badge{Icon: kit.IconInfo, Word: "Inferred", Color: theme.Warn}),
			kit.NewLabel("from "+human.Count(len(e.skill.Examples), "example")+"; the card has no schema", theme.Caption))
	case input.Origin == card.Attached:
		return kit.NewLabel("From the schema that you attached", theme.Caption)
	}

	return nil
}
