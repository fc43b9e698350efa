package runs

import (
	"context"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/form"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/question"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/formview"
)

// The subjects of a ReplyBar that are not a question.
const (
	noSubject       = -1
	followUpSubject = -2
)

// maxRejections is how many of the agent's reasons for refusing the last answer are shown.
const maxRejections = 20

// ReplyBar is where the user answers a question, or continues a finished conversation.
type ReplyBar struct {
	*kit.Box
	run  *run.Run
	host Host

	// subject is the entry of the question that the bar holds, or noSubject or followUpSubject.
	subject int
	// submit sends what the bar holds.
	submit func()
	// focusFollowUp is set for a run that the user started from the previous run's bar.
	focusFollowUp bool
	// needsSignIn is set while the task's state is auth-required.
	needsSignIn bool
	// calls shows the tool calls that the question is about. It is nil if there are none.
	calls kit.View
	// lastFormAnswer is what the form starts from if the agent refuses that answer.
	lastFormAnswer *form.Snapshot
}

// NewReplyBar makes the bar, which is hidden while there is nothing to reply to.
func NewReplyBar(r *run.Run, host Host) *ReplyBar {
	box := kit.Column(theme.Spacing).PadEach(11, theme.Margin, 10, theme.Margin).WithBackground(theme.Raised).WithHairlines(kit.Top)

	return &ReplyBar{
		Box:     kit.Hidden(box),
		run:     r,
		host:    host,
		subject: noSubject,
	}
}

// CatchUp shows the run's question, if it has one.
func (b *ReplyBar) CatchUp() { b.refresh(b.run.Snapshot()) }

// Submit sends the reply if the bar has the keyboard focus, and reports whether it did. With
// evenUnfocused, the answer to a question is sent wherever the focus is.
func (b *ReplyBar) Submit(evenUnfocused bool) bool {
	// The bar has nothing to submit for an approval, or while its first question's schema is being loaded.
	if !b.Visible() || b.submit == nil {
		return false
	}

	isQuestion := b.subject >= 0
	isAddressed := kit.HasFocus(b) || (evenUnfocused && isQuestion)
	if isAddressed {
		b.submit()
	}

	return isAddressed
}

// refresh brings the bar up to date. While an answer is being sent the bar is hidden but not emptied,
// so that the answer is still there if sending fails.
func (b *ReplyBar) refresh(snapshot run.Snapshot) {
	subject := b.subjectOf(snapshot)
	if subject == noSubject {
		b.Hide()
		return
	}
	if subject == b.subject {
		b.Show()
		return
	}

	b.Hide()
	b.subject = subject

	if subject == followUpSubject {
		b.offerFollowUp()
	} else {
		b.loadQuestion(snapshot)
	}
}

func (b *ReplyBar) subjectOf(snapshot run.Snapshot) int {
	state := snapshot.State.Task()
	isTeamStep := b.run.Setup.Team != (run.TeamLink{})

	switch {
	case b.run.IsReplay(), b.run.Setup.IsImported():
		return noSubject
	case state.IsWaiting():
		return snapshot.StatusEntry
	case state.IsTerminal() && snapshot.ContextID != "" && !isTeamStep:
		return followUpSubject
	default:
		return noSubject
	}
}

func (b *ReplyBar) offerFollowUp() {
	send := func(req request.Request) { b.host.Continue(b.run, req) }
	input := b.newTextInput("Continue this conversation", send)

	b.Set(kit.Row(theme.Spacing, input, kit.NewButton(kit.Secondary, "Continue", b.submit)))
	b.Show()

	if b.focusFollowUp && kit.Window().Canvas().Focused() == nil {
		kit.Focus(b)
	}
}

// loadQuestion reads the question and loads its schema in the background, and then asks it.
func (b *ReplyBar) loadQuestion(snapshot run.Snapshot) {
	loop.Go(func(context.Context) func() {
		// The answer follows the true question. Only its words are shown.
		shown := question.FromMessage(snapshot.Said.Question)
		q := question.FromMessage(b.run.UnmaskedQuestion())
		q.Text = shown.Text
		q.Rejections = shown.Rejections

		if len(q.Pauses) > 1 { // Their form shows their arguments.
			q.Contract = shown.Contract
		}

		_, schemaErr := q.Contract.Schema()
		calls := callsView(shown)

		return func() {
			if b.subject != snapshot.StatusEntry {
				return
			}

			b.calls = calls
			if q.IsApproval() {
				b.askForApproval(q)
				b.Show()
				return
			}

			b.needsSignIn = snapshot.State.Task() == protocol.AuthRequired
			if q.Contract != nil && schemaErr == nil {
				b.askWithForm(q)
			} else {
				b.askForText(q, schemaErr)
			}

			b.Show()
			if b.host.MayTakeFocus() {
				kit.Focus(b)
			}
		}
	})
}

func (b *ReplyBar) reply(req request.Request) { b.host.Reply(b.run, req) }

// newTextInput makes the input for a reply in text, and sets submit to send its content.
func (b *ReplyBar) newTextInput(placeholder string, send func(request.Request)) *kit.Input {
	input := kit.NewInput(placeholder)

	b.submit = func() {
		text := input.Text()
		input.SetInvalid(text == "")
		if text != "" {
			send(request.Text(text))
		}
	}
	input.OnSubmitted = b.submit

	return kit.Grow(input)
}

// askForText fills the bar with a question and a text input. A schemaErr says why there is no form.
func (b *ReplyBar) askForText(q question.Question, schemaErr error) {
	prompt := b.promptView(q)

	var useForm kit.View
	if schema, _ := q.Contract.Schema(); schema != nil {
		useForm = b.switchButton("Use the form", func() { b.askWithForm(q) })
	}
	if q.IsApproval() {
		useForm = b.switchButton("Approve or reject", func() { b.askForApproval(q) })
	}

	if b.needsSignIn {
		input := b.newTextInput("Or answer in words", b.reply)
		controls := kit.Row(theme.Spacing,
			kit.NewButton(kit.Primary, "Sign in…", func() { b.host.SignIn(b.run) }),
			kit.NewButton(kit.Secondary, "Check again", b.run.Resume),
			input,
			kit.NewButton(kit.Secondary, "Reply", b.submit),
			useForm,
		)
		b.Set(prompt, controls)

		return
	}

	input := b.newTextInput("Your answer", b.reply)
	controls := kit.Row(theme.Spacing, input, useForm, kit.NewButton(kit.Primary, "Reply", b.submit))
	b.Set(prompt, schemaErrorNotice(schemaErr), controls)
}

// askWithForm fills the bar with a question and its form.
func (b *ReplyBar) askWithForm(q question.Question) {
	prompt := b.promptView(q)
	schema, _ := q.Contract.Schema() // A form is offered only if the schema loads.

	filled := form.New(schema)
	if len(q.Rejections) > 0 && b.lastFormAnswer != nil {
		filled.Load(b.lastFormAnswer.Value, b.lastFormAnswer.Unparsed)
	} else if q.Initial != nil {
		filled.Load(q.Initial, nil)
	}

	send := func(answer *form.Snapshot) {
		b.lastFormAnswer = answer
		b.reply(request.Request{
			Parts:          []protocol.Part{request.DataPart(answer.Data())},
			SkipValidation: true, // The form has validated it, unless the user chose to send anyway.
			Question:       &q,
			ByPerson:       true,
		})
	}

	view := formview.New(filled)
	scroll := kit.NewScroll(view).WithMaxHeight(250)
	b.submit = func() {
		view.Submit(send, func(firstProblem kit.View) {
			scroll.Reveal(firstProblem)
			kit.Focus(firstProblem)
		})
	}

	sendAnyway := kit.NewButton(kit.SmallLink, "Send anyway", func() { send(filled.Snapshot()) })
	view.OnSubmit = b.submit
	view.OnChecked = func() { sendAnyway.SetShown(view.ProblemCount() > 0) }

	buttons := kit.Row(12,
		b.switchButton("Answer in words", func() { b.askForText(q, nil) }),
		kit.Spacer(),
		kit.Hidden(sendAnyway),
		kit.NewButton(kit.Primary, "Reply", b.submit),
	)
	b.Set(prompt, scroll, buttons)
}

// switchButton changes between the form and the text input. Place it after them, so that they get the focus first.
func (b *ReplyBar) switchButton(label string, ask func()) kit.View {
	return kit.NewButton(kit.SmallLink, label, func() {
		ask()
		b.Show()
		if b.submit != nil {
			kit.Focus(b)
		}
	})
}

// promptView shows what the agent asks, and why it refused the last answer.
func (b *ReplyBar) promptView(q question.Question) kit.View {
	agentName := human.Line(b.host.AgentName(b.run), 60)

	var prompt kit.RichText
	if q.IsApproval() {
		prompt.Add(agentName+" asks to run "+describeTools(len(q.Pauses))+" ", theme.Strong.WithColor(theme.NeedsInput))
		prompt.Add(q.Text, theme.Body)
	} else {
		prompt.Add(agentName+" asks: ", theme.Strong.WithColor(theme.NeedsInput))
		prompt.Add(b.promptText(q), theme.Body)
	}

	rejections := q.Rejections
	if len(rejections) > maxRejections {
		rejections = rejections[:maxRejections]
	}

	for _, rejection := range rejections {
		prompt.Add("\nRefused: "+rejection.String(), theme.Body.WithColor(theme.Error))
	}

	words := kit.NewScroll(prompt.View()).WithMaxHeight(120)
	if b.calls == nil {
		return words
	}

	return kit.Column(theme.Spacing, words, b.calls)
}

func (b *ReplyBar) promptText(q question.Question) string {
	switch {
	case q.Summary() != "":
		return q.Summary()
	case b.needsSignIn:
		return "It needs you to sign in."
	default:
		return "It needs more input."
	}
}

func schemaErrorNotice(err error) kit.View {
	if err == nil {
		return nil
	}

	return kit.Notice(fault.New(fault.BadReply, "The question's schema cannot be used: %v", err), theme.Warning)
}
