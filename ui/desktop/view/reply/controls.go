package reply

import (
	"a2adesk/core/base/fault"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/form"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/formview"
)

// fill shows the question above some controls.
func (b *Bar) fill(wordControls []kit.View, controls ...kit.View) {
	b.wordControls = wordControls
	b.SetHasMessageBox(b.hasMessageBox)
	b.Set(append([]kit.View{b.asked.prompt}, controls...)...)
}

// askForApproval offers Approve and Reject. Neither takes the focus or has a shortcut, so that a key
// that was meant for something else never runs a tool.
func (b *Bar) askForApproval() {
	q := b.asked.Question
	b.submit = nil

	button := func(look kit.ButtonLook, label string, decision request.Decision) kit.View {
		req := request.Request{Question: &q, Decision: decision}
		return kit.NewButton(look, label, func() { b.host.Reply(b.run, req) })
	}

	useWords := b.switchButton("Answer in words", b.askForText)
	b.fill([]kit.View{useWords}, kit.Row(theme.Spacing,
		button(kit.Primary, "Approve", request.Approve),
		button(kit.Secondary, "Reject", request.Reject),
		kit.Spacer(),
		useWords,
	))
}

// askForText offers a text input, after the buttons for signing in if that is what the task wants.
func (b *Bar) askForText() {
	a := b.asked

	placeholder := "Your answer"
	replyLook := kit.Primary
	var signIn kit.View
	if a.needsSignIn {
		placeholder = "Or answer in words"
		replyLook = kit.Secondary
		signIn = kit.Row(theme.Spacing,
			kit.NewButton(kit.Primary, "Sign in…", func() { b.host.SignIn(b.run) }),
			kit.NewButton(kit.Secondary, "Check again", b.run.Resume),
		)
	}

	input := kit.NewMessageInput(placeholder, 6, func() { b.submit() })
	b.submit = func() {
		text := input.Text()
		input.SetInvalid(text == "")
		if text != "" {
			b.host.Reply(b.run, request.Text(text))
		}
	}

	var goBack kit.View
	switch {
	case a.IsApproval():
		goBack = b.switchButton("Approve or reject", b.askForApproval)
	case a.hasForm():
		goBack = b.switchButton("Use the form", b.askWithForm)
	}

	words := kit.Row(theme.Spacing, kit.Grow(input), goBack, kit.NewButton(replyLook, "Reply", b.submit))

	var wordControls []kit.View
	if goBack == nil { // Otherwise the user has asked for this input, and needs the way back.
		wordControls = []kit.View{words}
	}

	b.fill(wordControls, schemaErrorNotice(a.schemaErr), signIn, words)
}

// askWithForm offers the question's form.
func (b *Bar) askWithForm() {
	q := b.asked.Question
	schema, _ := q.Contract.Schema() // A form is offered only if the schema loads.

	filled := form.New(schema)
	if len(q.Rejections) > 0 && b.lastFormAnswer != nil {
		filled.Load(b.lastFormAnswer.Value, b.lastFormAnswer.Unparsed)
	} else if q.Initial != nil {
		filled.Load(q.Initial, nil)
	}

	send := func(answer *form.Snapshot) {
		b.lastFormAnswer = answer
		b.host.Reply(b.run, request.Request{
			Parts:          []protocol.Part{request.DataPart(answer.Data())},
			SkipValidation: true, // The form has validated it, unless the user chose to send anyway.
			Question:       &q,
			ByPerson:       true,
		})
	}

	view := formview.New(filled)
	b.submit = func() { view.Submit(send, kit.RevealAndFocus(view)) }

	sendAnyway := kit.NewButton(kit.SmallLink, "Send anyway", func() { send(filled.Snapshot()) })
	view.OnSubmit = b.submit
	view.OnChecked = func() { sendAnyway.SetShown(view.ProblemCount() > 0) }

	useWords := b.switchButton("Answer in words", b.askForText)
	replyButton := kit.NewButton(kit.Primary, "Reply", b.submit)
	buttons := kit.Row(12, useWords, kit.Spacer(), kit.Hidden(sendAnyway), replyButton)
	b.fill([]kit.View{useWords}, b.fit(view, 250), buttons)
}

// switchButton changes between the form and the text input. Place it after them, so that they get the focus first.
func (b *Bar) switchButton(label string, ask func()) kit.View {
	return kit.NewButton(kit.SmallLink, label, func() {
		ask()
		if b.submit != nil {
			kit.Focus(b)
		}
	})
}

func schemaErrorNotice(err error) kit.View {
	if err == nil {
		return nil
	}

	return kit.Notice(fault.New(fault.BadReply, "The question's schema cannot be used: %v", err), theme.Warning)
}
