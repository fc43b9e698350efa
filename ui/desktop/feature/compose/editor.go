package compose

import (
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
	"a2adesk/ui/desktop/view/transcript"
)

// mode is a way to write a request. Its values are stored in drafts.
type mode string

const (
	formMode mode = "form"
	jsonMode mode = "json"
	textMode mode = "text"
)

// The modes in the order of their switch, and their labels.
var (
	modes      = []mode{textMode, formMode, jsonMode}
	modeLabels = []string{"Text", "Form", "JSON"}
)

// maxExamples is how many of a skill's examples are listed.
const maxExamples = 30

// editor is the request being written for one skill. The form and the JSON box edit the same value,
// and whichever was edited last holds it.
type editor struct {
	composer *Composer
	skill    choice
	mode     mode
	extras   agents.Extras

	// schema and form are nil if the skill has no usable schema.
	schema *schema.Schema
	form   *formview.View
	json   *formview.JSONBox
	text   *kit.Input

	// jsonHoldsValue is set while the value is in the JSON box rather than in the form.
	jsonHoldsValue bool
	wasEdited      bool
	// undoDraft is what the user last typed, while a sample, an example or a past message has replaced it.
	undoDraft *agents.Draft
}

func newEditor(c *Composer, skill choice) *editor {
	e := &editor{
		composer:       c,
		skill:          skill,
		mode:           textMode,
		jsonHoldsValue: true,
	}
	e.schema, _ = skill.Input.Schema() // schemaNote shows the error.

	onJSONEdit := func() {
		e.jsonHoldsValue = true
		c.edited()
	}
	e.json = formview.NewJSONBox(e.schema, onJSONEdit, c.refresh)

	e.text = transcript.NewInput(c.Sender.Send)
	e.text.OnChanged = func(string) { c.edited() }

	if e.schema == nil {
		return e
	}

	e.mode = formMode
	e.jsonHoldsValue = false
	e.form = formview.New(form.New(e.schema))
	e.form.OnChecked = c.refresh
	e.form.OnEdit = func() {
		e.jsonHoldsValue = false
		c.edited()
	}

	return e
}

func (e *editor) exampleList() kit.View {
	examples := e.skill.Examples
	if len(examples) == 0 {
		return nil
	}
	if len(examples) > maxExamples {
		examples = examples[:maxExamples]
	}

	list := kit.Column(6).Pad(4, 4)
	for _, example := range examples {
		button := kit.NewButton(kit.Link, example, func() { e.composer.Fill.example(example) })
		list.Add(kit.Row(0, kit.Spacer(), button, kit.Spacer()))
	}

	return kit.FixedWidth(350, kit.NewScroll(list).WithMaxHeight(190))
}

func (e *editor) view() kit.View {
	switch e.mode {
	case formMode:
		return e.form
	case jsonMode:
		return e.json
	default:
		return e.text
	}
}

func (e *editor) setValue(value *jsondoc.Value, typed map[string]string) {
	e.json.SetText(value.Indented())
	if e.form == nil {
		return
	}

	e.jsonHoldsValue = false
	if value == nil {
		e.form.Form.Reset()
	} else {
		e.form.Form.Load(value, typed)
	}

	e.form.Reload()
}

// setMode carries the value over to another mode. JSON that does not parse cannot become a form, so
// the editor then shows the JSON.
func (e *editor) setMode(next mode) error {
	switch {
	case next == jsonMode && !e.jsonHoldsValue:
		snapshot := e.form.Form.Snapshot()
		e.json.SetText(snapshot.Value.Indented())
	case next == formMode && e.jsonHoldsValue:
		value, err := e.json.Value()
		if err != nil {
			e.mode = jsonMode
			return fault.New(fault.Usage, "The JSON cannot be shown as a form: %v", err).
				WithHint("Correct it, or clear it to start again.")
		}

		e.setValue(value, nil)
	}

	e.mode = next

	return nil
}

func (e *editor) problemCount() int {
	switch e.mode {
	case formMode:
		return e.form.ProblemCount()
	case jsonMode:
		return e.json.ProblemCount
	default:
		return 0
	}
}

// draft returns everything that the editor holds, passwords included.
func (e *editor) draft() agents.Draft {
	draft := agents.Draft{
		SkillID:   e.skill.ID,
		MediaType: e.skill.key.mediaType,
		Mode:      string(e.mode),
		Text:      e.text.Text(),
		Data:      e.json.Text(),
		Extras:    e.extras,
	}

	if !e.jsonHoldsValue {
		snapshot := e.form.Form.Snapshot()
		draft.Data = snapshot.Value.Indented()
		draft.Typed = snapshot.Unparsed
	}

	return draft
}

func (e *editor) passwords() request.Passwords {
	agentCard := e.composer.editors.card

	var skill *card.Skill
	if e.skill.ID != "" {
		skill = agentCard.Skill(e.skill.ID)
	}

	return request.PasswordsOf(agentCard, skill, nil)
}

// takeMessage empties the text box, and returns the text with whatever belongs to that one message.
func (e *editor) takeMessage() agents.Draft {
	taken := agents.Draft{Text: e.text.Text(), Extras: e.extras}

	e.text.SetText("")
	e.extras = agents.Extras{}
	carrySettings(&e.extras, taken.Extras)

	return taken
}

// restore replaces the editor's content with a draft's.
func (e *editor) restore(draft agents.Draft) {
	e.text.SetText(draft.Text)
	e.text.MoveToEnd()
	e.extras = draft.Extras

	value, err := jsondoc.Parse(draft.Data)
	e.setValue(value, draft.Typed)
	e.json.SetText(draft.Data)

	isBrokenJSON := err != nil && strings.TrimSpace(draft.Data) != ""
	if isBrokenJSON {
		e.jsonHoldsValue = true
	}

	if draft.Mode != "" {
		e.mode = mode(draft.Mode)
	}
	if e.mode == formMode && e.jsonHoldsValue {
		e.mode = jsonMode
	}
}

// schemaNote says why there is no form, or where its schema comes from if that is not the card. It may be nil.
func (e *editor) schemaNote() kit.View {
	input := e.skill.Input
	if _, err := input.Schema(); err != nil {
		unusable := fault.New(fault.CardInvalid, "The skill's schema cannot be used: %v", err).
			WithHint("You can still send JSON or text.")

		return kit.Notice(unusable, theme.Warning)
	}

	switch {
	case input == nil:
		return nil
	case input.Doc == nil:
		const notFetched = "This skill's schema is at a URL and has not been fetched. The Card tab can fetch it."
		return kit.NewText(notFetched, theme.Caption)
	case input.Origin == card.Inferred:
		pill := kit.NewPill(kit.Badge{Icon: kit.IconInfo, Label: "Inferred", Color: theme.Warning})
		source := "from " + human.Count(len(e.skill.Examples), "example") + "; the card has no schema"

		return kit.Row(6, pill, kit.NewLabel(source, theme.Caption))
	case input.Origin == card.Attached:
		return kit.NewLabel("From the schema that you attached", theme.Caption)
	default:
		return nil
	}
}
