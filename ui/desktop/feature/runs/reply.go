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

// ReplyBar is where a question is answered, or a finished conversation is taken further.
type ReplyBar struct {
	*kit.Box
	run  *run.Run
	host Host
	// asked is the entry of the question on show, or one of the values below.
	asked  int
	submit func()
	// talking is set for a run that the user began from the bar of the one before.
	talking bool
	// wantsSignIn is set while the task's state is auth-required.
	wantsSignIn bool
	// lastForm is the last answer given as a form, to start from if the agent refuses it.
	lastForm *form.Snapshot
}

const (
	askedNothing = -1
	askedForMore = -2
)

// NewReplyBar makes the bar, which is hidden while there is nothing to say.
func NewReplyBar(r *run.Run, host Host) *ReplyBar {
	bar := kit.Column(theme.Gap).PadEach(11, theme.Margin, 10, theme.Margin).On(theme.Raised).Ruled(kit.Top)
	return &ReplyBar{Box: kit.Hidden(bar), run: r, host: host, asked: askedNothing}
}

// refresh only hides the bar while an answer is on its way, so that the answer is still there if it fails.
func (b *ReplyBar) refresh(now run.Snapshot) {
	asked := askedNothing
	switch state := now.State.Task(); {
	case b.run.IsReplay(), b.run.Setup.IsImported():
	case state.Waiting():
		asked = now.StatusEntry
	case state.Terminal() && now.ContextID != "" && b.run.Setup.Team == (run.Link{}):
		asked = askedForMore
	}

	b.SetShown(asked != askedNothing && asked == b.asked)
	if asked == askedNothing || asked == b.asked {
		return
	}

	b.asked = asked
	if asked == askedForMore {
		b.offerFollowUp()
		return
	}

	loop.Go(func(context.Context) func() {
		q := question.Of(now.Status.Message)
		_, err := q.Contract.Schema()
		return func() {
			if b.asked == asked {
				b.wantsSignIn = now.State.Task() == protocol.AuthRequired
				b.ask(q, err, q.Contract == nil || err != nil)
				if b.host.MayTakeFocus() {
					kit.Focus(b)
				}
			}
		}
	})
}

// CatchUp shows the run's question, if it has one.
func (b *ReplyBar) CatchUp() { b.refresh(b.run.Snapshot()) }

// Submit sends the reply if the keyboard is there, and reports whether it was.
func (b *ReplyBar) Submit(evenUnfocused bool) bool {
	meant := b.Visible() && (kit.HasFocus(b) || evenUnfocused && b.asked >= 0)
	if meant {
		b.submit()
	}
	return meant
}

func (b *ReplyBar) reply(req request.Request) { b.host.Reply(b.run, req) }

// words makes the box for an answer in text.
func (b *ReplyBar) words(placeholder string, send func(request.Request)) *kit.Input {
	input := kit.NewInput(placeholder)
	b.submit = func() {
		input.SetInvalid(input.Text() == "")
		if input.Text() != "" {
			send(request.Text(input.Text()))
		}
	}

	input.OnSubmitted = b.submit
	return kit.Grow(input)
}

func (b *ReplyBar) offerFollowUp() {
	input := b.words("Continue this conversation", func(req request.Request) { b.host.Continue(b.run, req) })

	b.Set(kit.Row(theme.Gap, input, kit.NewButton(kit.Secondary, "Continue", b.submit)))
	b.Show()
	if b.talking && kit.Window().Canvas().Focused() == nil {
		kit.Focus(b)
	}
}

// ask shows a question, with its form or with a box for an answer in words.
func (b *ReplyBar) ask(q question.Question, schemaErr error, inWords bool) {
	defer b.Show()

	prompt := b.prompt(q)
	if !inWords {
		b.askWithForm(q, prompt)
		return
	}

	var useForm kit.View
	if loaded, _ := q.Contract.Schema(); loaded != nil {
		useForm = b.switchButton("Use the form", q, false)
	}

	if b.wantsSignIn {
		input := b.words("Or answer in words", b.reply)
		b.Set(prompt, kit.Row(theme.Gap,
			kit.NewButton(kit.Primary, "Sign in…", func() { b.host.SignIn(b.run) }),
			kit.NewButton(kit.Secondary, "Check again", b.run.Resume),
			input,
			kit.NewButton(kit.Secondary, "Reply", b.submit),
			useForm,
		))
		return
	}

	input := b.words("Your answer", b.reply)
	b.Set(prompt, unusable(schemaErr), kit.Row(theme.Gap, input, useForm, kit.NewButton(kit.Primary, "Reply", b.submit)))
}

// switchButton changes between the form and words. It comes after the answer, so that the answer gets the focus first.
func (b *ReplyBar) switchButton(label string, q question.Question, toWords bool) kit.View {
	return kit.NewButton(kit.SmallLink, label, func() {
		b.ask(q, nil, toWords)
		kit.Focus(b)
	})
}

// maxRejections bounds the reasons that are shown for refusing the last answer.
const maxRejections = 20

func (b *ReplyBar) prompt(q question.Question) kit.View {
	text := q.Text
	if text == "" && b.wantsSignIn {
		text = "It needs you to sign in."
	} else if text == "" {
		text = "It needs more input."
	}

	var prompt kit.Rich
	prompt.Add(human.Line(b.host.AgentName(b.run), 60)+" asks: ", theme.Strong.In(theme.Asks))
	prompt.Add(text, theme.Body)
	for _, problem := range q.Rejections[:min(len(q.Rejections), maxRejections)] {
		prompt.Add("\nRefused: "+problem.String(), theme.Body.In(theme.Bad))
	}

	return kit.NewScroll(prompt.View()).UpTo(120)
}

func (b *ReplyBar) askWithForm(q question.Question, prompt kit.View) {
	loaded, _ := q.Contract.Schema() // A form is offered only if it loads.

	filled := form.New(loaded)
	if len(q.Rejections) > 0 && b.lastForm != nil {
		filled.Load(b.lastForm.Value, b.lastForm.Typed)
	} else if q.Initial != nil {
		filled.Load(q.Initial, nil)
	}

	send := func(answer *form.Snapshot) {
		b.lastForm = answer
		b.reply(request.Request{
			Parts:          []protocol.Part{request.DataPart(answer.Data())},
			SkipValidation: true, // The form has validated it, unless the user chose to send anyway.
			Question:       &q,
			ByPerson:       true,
		})
	}

	view := formview.New(filled)
	scroll := kit.NewScroll(view).UpTo(250)
	b.submit = func() {
		view.Submit(send, func(firstProblem kit.View) {
			scroll.Reveal(firstProblem)
			kit.Focus(firstProblem)
		})
	}

	anyway := kit.Hidden(kit.NewButton(kit.SmallLink, "Send anyway", func() { send(filled.Snapshot()) }))
	view.OnSubmit = b.submit
	view.OnChecked = func() { anyway.SetShown(view.Problems() > 0) }

	buttons := kit.Row(12,
		b.switchButton("Answer in words", q, true),
		kit.Spacer(),
		anyway,
		kit.NewButton(kit.Primary, "Reply", b.submit),
	)
	b.Set(prompt, scroll, buttons)
}

func unusable(schemaErr error) kit.View {
	if schemaErr == nil {
		return nil
	}
	return kit.Notice(fault.New(fault.BadReply, "The question's schema cannot be used: %v", schemaErr), theme.Warn)
}
