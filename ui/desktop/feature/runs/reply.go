package runs

import (
	"cmp"
	"context"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/run"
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
		b.offerFollowUp(now.ContextID)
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

// words makes the box for an answer in text.
func (b *ReplyBar) words(placeholder string, send func(run.Outgoing)) *kit.Input {
	input := kit.NewInput(placeholder)
	b.submit = func() {
		input.SetInvalid(input.Text() == "")
		if input.Text() != "" {
			var out run.Outgoing
			out.Add(protocol.Part{Content: input.Text()})
			send(out)
		}
	}

	input.OnSubmitted = b.submit
	return kit.Grow(input)
}

func (b *ReplyBar) offerFollowUp(contextID string) {
	input := b.words("Continue this conversation", func(out run.Outgoing) {
		out.Message.ContextID = contextID
		b.host.Continue(b.run, out)
	})

	b.Set(kit.Row(theme.Gap, input, kit.NewButton(kit.Secondary, "Continue", b.submit)))
	b.Show()
	if b.talking && kit.Window().Canvas().Focused() == nil {
		kit.Focus(b)
	}
}

func (b *ReplyBar) ask(q question.Question, schemaErr error, inWords bool) {
	var prompt kit.Rich
	prompt.Add(human.Line(b.host.AgentName(b.run), 60)+" asks: ", theme.Strong.In(theme.Asks)).
		Add(cmp.Or(q.Text, map[bool]string{true: "It needs you to sign in.", false: "It needs more input."}[b.wantsSignIn]), theme.Body)
	for _, problem := range q.Rejections[:min(len(q.Rejections), 20)] {
		prompt.Add("\nRefused: "+problem.String(), theme.Body.In(theme.Bad))
	}

	header := kit.Row(12, kit.Grow(kit.NewScroll(prompt.View()).UpTo(120))).AlignTop()
	loaded, _ := q.Contract.Schema()
	if loaded != nil {
		otherWay := "Answer in words"
		if inWords {
			otherWay = "Use the form"
		}

		header.Add(kit.NewButton(kit.SmallLink, otherWay, func() {
			b.ask(q, nil, !inWords)
			kit.Focus(b)
		}).ForMouse())
	}

	reply := kit.NewButton(kit.Primary, "Reply", func() { b.submit() })
	defer b.Show()

	if inWords && b.wantsSignIn {
		input := b.words("Or answer in words", b.run.Reply)
		b.Set(header, kit.Row(theme.Gap, kit.NewButton(kit.Primary, "Sign in…", func() { b.host.SignIn(b.run) }),
			kit.NewButton(kit.Secondary, "Check again", b.run.Resume), input, kit.NewButton(kit.Secondary, "Reply", b.submit)))
		return
	}

	if inWords {
		b.Set(header, unusable(schemaErr), kit.Row(theme.Gap, b.words("Your answer", b.run.Reply), reply))
		return
	}

	filled := form.New(loaded)
	if len(q.Rejections) > 0 && b.lastForm != nil {
		filled.Load(b.lastForm.Value, b.lastForm.Typed)
	} else if q.Initial != nil {
		filled.Load(q.Initial, nil)
	}

	view := formview.New(filled)
	scroll := kit.NewScroll(view).UpTo(250)
	send := func(answer *form.Snapshot) {
		var out run.Outgoing
		out.Add(q.Answer(answer.Data(), true))
		out.Protect(loaded, answer.Value)
		b.lastForm = answer
		b.run.Reply(out)
	}

	anyway := kit.Hidden(kit.NewButton(kit.SmallLink, "Send anyway", func() { send(filled.Snapshot()) }))
	b.submit = func() {
		view.Submit(send, func(first kit.View) {
			scroll.Reveal(first)
			kit.Focus(first)
		})
	}

	view.OnSubmit, view.OnChecked = b.submit, func() { anyway.SetShown(view.Problems() > 0) }
	b.Set(header, scroll, kit.Row(12, kit.Spacer(), anyway, reply))
}

func unusable(schemaErr error) kit.View {
	if schemaErr == nil {
		return nil
	}
	return kit.Notice(fault.New(fault.BadReply, "The question's schema cannot be used: %v", schemaErr), theme.Warn)
}
