package compose

import (
	"context"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/schema/sample"
	"a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
)

// ShowSkill selects a skill, and fills in the example unless that is empty.
func (c *Composer) ShowSkill(skillID, example string) {
	c.selectChoice(findChoiceOrFirst(c.choices, choiceKey{skillID: skillID}))

	if example != "" {
		c.editor().useExample(example)
	}
}

// PastMessage is the first message of a run.
type PastMessage struct {
	Setup   run.Setup
	Message *protocol.Message
	// LacksSecrets is set if only a masked copy of it is left.
	LacksSecrets bool
}

// OpenMessage puts a past run's message back in the editor.
func (c *Composer) OpenMessage(past PastMessage) {
	draft, droppedFiles := agents.DraftOf(past.Setup, past.Message)

	notice := "Opened the run's message"
	if droppedFiles > 0 {
		notice += ", without its " + human.Count(droppedFiles, "file")
	}
	if past.LacksSecrets {
		notice += ". Type its secrets again"
	}

	c.openDraft(draft, notice)
}

// OpenInput puts a value in a skill's form.
func (c *Composer) OpenInput(skillID string, input *jsondoc.Value) {
	draft := agents.Draft{SkillID: skillID, Mode: string(formMode), Data: input.Indented()}
	c.openDraft(draft, "Opened the case's input")
}

// FillSample fills the form with a value that passes the schema.
func (c *Composer) FillSample() {
	e := c.editor()
	if e.schema == nil {
		return
	}

	seed := c.sampleSeed
	c.sampleSeed++

	loop.Go(func(context.Context) func() {
		sample, err := sample.Generate(e.schema, seed, time.Now())
		if err != nil {
			failure := fault.New(fault.CardInvalid, "No sample could be made: %v", err).
				WithHint("The schema may ask for something impossible.")

			return func() { c.report(failure) }
		}

		return func() {
			if e == c.editor() {
				e.useSample(sample)
			}
		}
	})
}

func (e *editor) useSample(sample *jsondoc.Value) {
	draft := e.draft()
	draft.Data = sample.Indented()
	draft.Typed = nil
	if e.mode == textMode {
		draft.Mode = string(formMode)
	}

	e.composer.fill(e, draft, "Filled in a sample")
}

// useExample puts an example in the form if it is a JSON object and there is a form, or else in the text box.
func (e *editor) useExample(example string) {
	draft := e.draft()
	value, _ := jsondoc.Parse(example) // An example that is not JSON is text.

	if value.Kind() == jsondoc.Object && e.form != nil {
		draft.Mode = string(formMode)
		draft.Data = value.Indented()
		draft.Typed = nil
	} else {
		draft.Mode = string(textMode)
		draft.Text = example
	}

	e.composer.fill(e, draft, "Filled in an example")
	kit.Focus(e.view())
}

// openDraft shows a request under its skill or, if the card no longer has that skill, as a plain message.
func (c *Composer) openDraft(draft agents.Draft, notice string) {
	index := findChoice(c.choices, keyOf(draft))
	if index < 0 {
		index = len(c.choices) - 1
	}

	c.selectChoice(index)
	c.fill(c.editor(), draft, notice)
}

// fill replaces the content of the editor on screen. The notice gets an Undo button, which brings back
// what the user last typed, even after several fills in a row.
func (c *Composer) fill(e *editor, draft agents.Draft, notice string) {
	show := func(draft agents.Draft) {
		e.restore(draft)
		c.showExtras()
		c.edited()
	}

	typed := e.undoDraft
	if typed == nil {
		typed = new(e.draft())
	}

	show(draft)
	e.undoDraft = typed

	undo := kit.NewButton(kit.SmallLink, "Undo", func() { show(*typed) })
	c.reportDone(notice, undo)
}
