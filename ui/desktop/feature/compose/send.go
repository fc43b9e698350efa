package compose

import (
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/form"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
)

// sendMode is how a request is sent.
type sendMode uint8

const (
	sendChecked sendMode = iota
	sendAnyway
	// sendMasks also sends text that looks like a mask, once the user has been told of it.
	sendMasks
	// sendEdited lets the user edit a site agent's body first.
	sendEdited
	// sendAsCode sends nothing, and shows a program that would.
	sendAsCode
)

// Sender checks what is written, and hands it to the outbox.
type Sender struct {
	composer *Composer
	// lastWasData is set if the conversation's last message came from a form or from JSON.
	lastWasData bool
	// chosen is nil until the user has said whether data continues the conversation.
	chosen *bool
}

// continues reports whether what is written will be the conversation's next turn. Text always is. Data that follows
// data is more likely the same request with other values, which must not see the last one's context.
func (s *Sender) continues() bool {
	switch {
	case s.composer.editor().mode == textMode:
		return true
	case s.chosen != nil:
		return *s.chosen
	default:
		return !s.lastWasData
	}
}

func (s *Sender) toggleContinuing() {
	s.chosen = new(!s.continues())
	s.composer.refresh()
}

// Send checks the request, and sends it if it passes.
func (s *Sender) Send() { s.send(sendChecked) }

func (s *Sender) send(how sendMode) {
	c := s.composer
	if !c.options.check() {
		return
	}

	switch e := c.editor(); e.mode {
	case textMode:
		s.sendText(e, how)
	case jsonMode:
		s.sendJSON(e, how)
	default:
		s.sendForm(e, how)
	}
}

func (s *Sender) sendText(e *editor, how sendMode) {
	text := e.text.Text()

	switch {
	case text == "" && e.hasAttachment():
		s.start(e, how)
	case text == "" && how == sendChecked:
		sendEmpty := kit.NewButton(kit.Link, "Send it empty", func() { s.send(sendAnyway) })
		s.composer.notice.report(fault.New(fault.Usage, "There is nothing to send yet"), sendEmpty)
	default:
		s.start(e, how, request.TextPart(text))
	}

	if how != sendEdited {
		kit.Focus(e.text)
	}
}

func (e *editor) hasAttachment() bool {
	return slices.ContainsFunc(e.extras.Attachments, func(a agents.Attachment) bool { return !a.IsBlank() })
}

func (s *Sender) sendJSON(e *editor, how sendMode) {
	if strings.TrimSpace(e.json.Text()) == "" {
		empty := fault.New(fault.Usage, "There is nothing to send yet").WithHint("Type a JSON value, such as {}.")
		s.composer.notice.report(empty)

		return
	}

	// An answer follows its question's schema rather than the skill's.
	isAnswer := s.continues() && s.composer.Outbox.openQuestion() != (questionID{})

	e.json.Check(func(value *jsondoc.Value) {
		if value != nil && (how != sendChecked || isAnswer || e.json.ProblemCount == 0) {
			s.start(e, how, e.dataPart(value))
		} else {
			s.composer.reportUnknownVariable(value)
		}
	})
}

func (s *Sender) sendForm(e *editor, how sendMode) {
	send := func(filled *form.Snapshot) { s.start(e, how, e.dataPart(filled.Data())) }
	if how != sendChecked {
		send(e.form.Form.Snapshot())
		return
	}

	e.form.Submit(send, func(firstInvalid kit.View) {
		s.composer.reportUnknownVariable(e.form.Form.Snapshot().Value)
		kit.RevealAndFocus(e.form)(firstInvalid)
	})
}

// dataPart's media type says which of the skill's input schemas the data follows.
func (e *editor) dataPart(data *jsondoc.Value) protocol.Part {
	part := request.DataPart(e.withSchemaTextsEscaped(data))
	part.MediaType = e.skill.key.mediaType

	return part
}

func (s *Sender) start(e *editor, how sendMode, main ...protocol.Part) {
	c := s.composer
	m := &message{
		request: request.Request{
			Skill:          e.skill.ID,
			NoSkill:        e.skill.ID == "",
			Parts:          main,
			SkipValidation: how != sendChecked,
			AllowMasks:     how == sendMasks,
			ContextID:      c.options.contextID(),
			Delivery:       c.options.delivery.selected(),
		},
		extras:    new(e.extras),
		continues: s.continues() && c.options.contextID() == "",
		editor:    e,
	}

	switch how {
	case sendEdited:
		s.editBody(m)
	case sendAsCode:
		s.showCodeOf(m)
	default:
		s.handOver(m)
	}
}

// handOver gives the outbox a message that was written here. Text leaves the box with it, and comes back if
// it is not sent.
func (s *Sender) handOver(m *message) {
	c := s.composer
	e := m.editor
	wasData := s.lastWasData
	isText := e.mode == textMode

	c.Saved.noteSending(e)

	var taken agents.Draft
	if isText {
		taken = e.takeMessage()
		m.text = taken.Text
		c.options.setOpen(false) // The answer needs the room, and the chips still show them.
	}

	m.giveBack = func() {
		s.lastWasData = wasData
		if isText {
			c.Fill.giveBack(e, taken)
		}
	}

	s.lastWasData = !isText
	c.TypedSinceSend = false
	c.notice.report(nil)
	c.showExtras()

	c.Outbox.add(m)
	c.Drafts.saveSoon(e)
	c.refresh()
}

// Answer sends an answer that was given in a question's card, with the conversation's settings.
func (s *Sender) Answer(waiting *run.Run, req request.Request) {
	c := s.composer
	if c.options.check() {
		answer := &message{request: req, extras: s.settings(), hasLiteralParts: true, continues: true, answers: waiting}
		c.Outbox.dispatch(answer)
	}
}

// settings returns the extras that go with every turn.
func (s *Sender) settings() *agents.Extras {
	var settings agents.Extras
	carrySettings(&settings, s.composer.editor().extras)

	return &settings
}

// SendTurn sends the parts of a request that was written elsewhere, for its skill, as the next turn. The context,
// the settings and the delivery are this composer's. It never answers a question, which its writer has not seen.
func (s *Sender) SendTurn(other request.Request) {
	c := s.composer
	req := request.Request{
		Skill:       other.Skill,
		NoSkill:     other.NoSkill,
		Parts:       other.Parts,
		Attachments: other.Attachments,
		Secrets:     other.Secrets,
		Delivery:    c.options.delivery.selected(),
	}

	written := protocol.Message{Parts: req.Parts}
	giveBack := func() { c.Fill.giveBack(c.editor(), agents.Draft{Text: written.Text()}) }
	c.Outbox.add(&message{request: req, extras: s.settings(), continues: true, startsTask: true, giveBack: giveBack})
}

// SendAgain sends a past message as the next turn, just as it was written. One that has lost a secret is opened
// for editing instead.
func (s *Sender) SendAgain(past PastMessage) {
	c := s.composer
	if past.LacksSecrets || past.needsEditing {
		c.Fill.Message(past)
		return
	}

	sent := past.Message
	req := request.Request{
		Skill:           past.Setup.SkillID,
		NoSkill:         past.Setup.SkillID == "",
		Metadata:        sent.Metadata,
		RequestMetadata: past.Setup.RequestMetadata,
		Extensions:      sent.Extensions,
		References:      sent.References,
		Delivery:        past.Setup.Delivery,
		Options:         past.Setup.Options,
	}

	// An answer's parts are labelled anew, for whatever question waits now.
	if past.IsAnswer {
		for _, part := range sent.Parts {
			part.Metadata = ownMetadata(part)
			req.Parts = append(req.Parts, part)
		}
	} else {
		req.Attachments = sent.Parts
	}

	c.notice.report(nil)
	c.Outbox.add(&message{request: req, continues: true, startsTask: !past.IsAnswer})
}

func ownMetadata(part protocol.Part) string {
	if own := request.OwnMetadata(part); own != nil {
		return own.String()
	}

	return ""
}
