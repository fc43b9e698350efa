package compose

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/base/variable"
	"a2adesk/core/run"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/schema/sample"
	"a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
)

// Filler puts things in the composer that the user did not type there.
type Filler struct {
	composer *Composer
	// sampleSeed grows with each sample, so that the next one differs.
	sampleSeed uint64
}

// PastMessage is a message that a run has sent.
type PastMessage struct {
	Setup   run.Setup
	Message *protocol.Message
	// IsAnswer is set if it answered a question.
	IsAnswer bool
	// LacksSecrets is set if only a masked copy of it is left.
	LacksSecrets bool

	// needsEditing is set if it has variables that cannot be put in again as they were.
	needsEditing bool
}

// Skill selects a skill, and fills in the example unless that is empty.
func (f *Filler) Skill(skillID, example string) {
	editors := f.composer.editors
	editors.pick(findChoiceOrFirst(editors.choices, choiceKey{skillID: skillID}))

	if example != "" {
		f.example(example)
	}
}

// Message puts a past message back in the editor.
func (f *Filler) Message(past PastMessage) {
	draft, droppedFiles := agents.DraftOf(past.Setup, past.Message)
	draft.Extras.Delivery = past.Setup.Delivery

	notice := "Opened the message"
	if droppedFiles > 0 {
		notice += ", without its " + human.Count(droppedFiles, "file")
	}
	if past.LacksSecrets {
		notice += ". Type its secrets again"
	}

	// Text leaves the skill's form as it is.
	c := f.composer
	c.editors.showSkillOf(draft)
	if draft.Mode == string(textMode) {
		typed := c.editor().draft()
		draft.Data = typed.Data
		draft.Typed = typed.Typed
	}

	f.replace(draft, notice)
	c.Focus()
}

// Settings takes up the skill, the mode and the settings of a conversation's last message. It keeps what is typed.
func (f *Filler) Settings(last PastMessage) {
	c := f.composer
	if c.Saved.isOpen() {
		return
	}

	draft, _ := agents.DraftOf(last.Setup, last.Message)
	draft.Extras.Delivery = last.Setup.Delivery
	c.Sender.lastWasData = draft.Mode != string(textMode)

	previous := c.editor()
	hadFocus := kit.HasFocus(previous.view())
	isTyping := previous.mode == textMode && previous.text.Text() != ""

	c.editors.showSkillOf(draft)
	e := c.editor()

	draft.Extras.Metadata = withKnownSecrets(draft.Extras.Metadata, e.extras.Metadata)
	draft.Extras.RequestMetadata = withKnownSecrets(draft.Extras.RequestMetadata, e.extras.RequestMetadata)
	carrySettings(&e.extras, draft.Extras)

	switch {
	case isTyping || !c.Sender.lastWasData:
		e.mode = textMode
	case e.mode == textMode && e.form == nil:
		e.mode = jsonMode
	case e.mode == textMode:
		_ = e.setMode(formMode) // JSON that does not parse is shown as it is.
	}

	if isTyping {
		c.editors.bringText(previous)
	}

	c.showExtras()
	c.refresh()

	if hadFocus {
		c.Focus()
	}
}

// withKnownSecrets returns the typed JSON if the stored one is its masked copy, and else the stored one.
func withKnownSecrets(stored, typed string) string {
	storedValue, _ := jsondoc.Parse(stored)
	maskedValue, _ := jsondoc.Parse(secret.Mask(nil).Data(typed))
	if storedValue != nil && jsondoc.Equal(storedValue, maskedValue) {
		return typed
	}

	return stored
}

// Input puts a value in a skill's form.
func (f *Filler) Input(skillID string, input *jsondoc.Value) {
	input = variable.MapStrings(input, f.composer.literal)
	f.draft(agents.Draft{SkillID: skillID, Mode: string(formMode), Data: input.Indented()}, "Opened the case's input")
}

// RequiredExtensions adds the extensions that the card requires to the request being written.
func (f *Filler) RequiredExtensions() {
	c := f.composer
	extras := &c.editor().extras
	required := c.literal(strings.Join(c.editors.missingExtensions(), " "))
	extras.Extensions = strings.TrimSpace(strings.Join(extras.ExtensionURIs(), " ") + " " + required)

	c.showExtras()
	c.edited()
}

// Sample fills the form with a value that passes the schema.
func (f *Filler) Sample() {
	c := f.composer
	e := c.editor()
	if e.schema == nil {
		return
	}

	seed := f.sampleSeed
	f.sampleSeed++

	loop.Go(func(context.Context) func() {
		sample, err := sample.Generate(e.schema, seed, time.Now())
		if err != nil {
			failure := fault.New(fault.CardInvalid, "No sample could be made: %v", err).
				WithHint("The schema may ask for something impossible.")

			return func() { c.notice.report(failure) }
		}

		return func() {
			if e == c.editor() {
				f.useSample(sample)
			}
		}
	})
}

func (f *Filler) useSample(sample *jsondoc.Value) {
	e := f.composer.editor()

	draft := e.draft()
	draft.Data = variable.MapStrings(sample, f.composer.literal).Indented()
	draft.Typed = nil
	if e.mode == textMode {
		draft.Mode = string(formMode)
	}

	f.replace(draft, "Filled in a sample")
}

// example goes in the form if it is a JSON object and there is a form, or else in the text box.
func (f *Filler) example(example string) {
	e := f.composer.editor()
	draft := e.draft()
	value, _ := jsondoc.Parse(example) // An example that is not JSON is text.

	if value.Kind() == jsondoc.Object && e.form != nil {
		draft.Mode = string(formMode)
		draft.Data = variable.MapStrings(value, f.composer.literal).Indented()
		draft.Typed = nil
	} else {
		draft.Mode = string(textMode)
		draft.Text = f.composer.literal(example)
	}

	f.replace(draft, "Filled in an example")
	kit.Focus(e.view())
}

// draft shows a request under its skill.
func (f *Filler) draft(draft agents.Draft, notice string) {
	f.composer.editors.showSkillOf(draft)
	f.replace(draft, notice)
}

// replace replaces the content of the editor on screen. The notice gets an Undo button, which brings back
// what the user last typed, even after several fills in a row.
func (f *Filler) replace(draft agents.Draft, notice string) {
	c := f.composer
	e := c.editor()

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

	c.notice.tell(notice, kit.NewButton(kit.SmallLink, "Undo", func() { show(*typed) }))
}

// giveBack puts a message that was not sent in front of whatever has been typed since.
func (f *Filler) giveBack(e *editor, taken agents.Draft) {
	c := f.composer
	if !slices.Contains(slices.Collect(maps.Values(c.editors.byIndex)), e) { // The card has changed meanwhile.
		e = c.editor()
	}

	e.text.SetText(joinTexts(taken.Text, e.text.Text()))
	e.text.MoveToEnd()

	e.extras.Attachments = slices.Concat(taken.Extras.Attachments, e.extras.Attachments)
	e.extras.PartMetadata = cmp.Or(e.extras.PartMetadata, taken.Extras.PartMetadata)
	e.extras.References = cmp.Or(e.extras.References, taken.Extras.References)

	c.Drafts.saveSoon(e)
	c.showExtras()
	c.refresh()
}
