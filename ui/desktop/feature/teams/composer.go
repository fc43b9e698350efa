package teams

import (
	"strings"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/human"
	"a2adesk/core/base/variable"
	"a2adesk/core/spec/question"
	"a2adesk/core/team"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/transcript"
)

// minOneLineWidth is what the box needs to have its buttons beside the text.
const minOneLineWidth = 560

// composer is the box under the conversation, with the team's form.
type composer struct {
	*kit.Box
	page *Page

	input        *kit.Input
	form         *teamForm
	formButton   *kit.Button
	reviewButton *kit.Button
	cancelButton *kit.Button
	sendButton   *kit.Button
	// answerButton takes its place while a question's card has the primary button.
	answerButton *kit.Button
}

func newComposer(page *Page) *composer {
	c := &composer{page: page, input: transcript.NewInput(page.Send)}
	c.input.OnChanged = func(string) { page.onRequestChanged() }
	kit.WithVariables(c.input, func() *variable.Set { return page.bench.Workspaces.Current().Variables() })

	c.form = newTeamForm(page)
	c.formButton = kit.NewButton(kit.Chip, "Form", func() { c.form.setOpen(!c.form.Visible()) })
	c.reviewButton = kit.NewButton(kit.Chip, "Review plan", page.toggleReview)
	c.cancelButton = kit.NewButton(kit.Secondary, "Cancel", page.Cancel)
	c.sendButton = kit.NewButton(kit.Primary, "Send", page.Send)
	c.answerButton = kit.NewButton(kit.Secondary, "Send", page.Send)

	chips := kit.Row(6, c.formButton, c.reviewButton)
	buttons := kit.Row(6, c.cancelButton, c.sendButton, c.answerButton)
	oneLine := kit.Row(theme.Spacing, kit.Grow(kit.Column(0, c.input)), chips, buttons).PadEach(7, 9, 7, 2).Card()
	twoLines := transcript.MessageCard(c.input, kit.Row(theme.Spacing, chips, kit.Spacer(), buttons))

	card := kit.NewAdaptive(func(size fyne.Size) kit.View {
		if size.Width >= minOneLineWidth || page.isPresenting {
			return oneLine
		}
		return twoLines
	})
	c.Box = transcript.MessageBox(c.form, page.outbox.rows, card)

	return c
}

func (c *composer) text() string { return strings.TrimSpace(c.input.Text()) }

// suggest puts the team's own request in the box, in place of an earlier suggestion or of nothing.
func (c *composer) suggest(earlier, request string) {
	if text := c.text(); text == "" || text == earlier {
		c.input.SetText(request)
	}
}

// giveBack puts a text that was not sent before anything that has been typed since.
func (c *composer) giveBack(text string) {
	c.input.SetText(strings.TrimSpace(text + "\n" + c.input.Text()))
	c.input.MoveToEnd()
}

// focus selects a suggestion, so that typing replaces it.
func (c *composer) focus() {
	kit.Focus(c.input)
	if text := c.text(); text != "" && text == c.page.saved.Request {
		c.input.SelectAll()
	}
}

func (c *composer) refresh() {
	page := c.page

	isAsked := page.thread != nil && page.thread.newest.view.Count((*team.Progress).NeedsInput) > 0
	c.sendButton.SetShown(!isAsked)
	c.answerButton.SetShown(isAsked)

	c.input.SetPlaceholder(c.placeholder())
	c.cancelButton.SetShown(page.CanCancel())
	c.reviewButton.SetOn(page.isReviewing)
	c.reviewButton.SetShown(!page.isPresenting)
	c.formButton.SetShown(!page.isPresenting || c.form.Visible() || c.form.values.Len() > 0)
	c.formButton.SetOn(c.form.Visible())

	if count := c.form.values.Len(); count > 0 {
		c.formButton.SetLabel("Form · " + human.Count(count, "value"))
	} else {
		c.formButton.SetLabel("Form")
	}

	if page.thread == nil && page.planPane.needsModelDraft() {
		c.sendButton.SetLabel("Draft plan")
	} else {
		c.sendButton.SetLabel("Send")
	}
}

// placeholder says what will become of the text.
func (c *composer) placeholder() string {
	page := c.page
	if page.thread == nil {
		return "What should the team do?"
	}
	if page.hasLeftEnvironment() {
		return "This starts a new conversation, since the environment has changed"
	}

	view := &page.thread.newest.view
	if questions := view.Questions(); len(questions) > 0 {
		return answerPlaceholder(questions[0])
	}

	return "Change the request, or add to it"
}

func answerPlaceholder(asked team.Question) string {
	switch asker := asked.Steps[0]; {
	case asker.Run == nil || len(asked.Steps) > 1:
		return "Answer the team"
	case question.FromMessage(asker.Run.Snapshot().Said.Question).IsApproval():
		return "Answer in words. That does not approve the tool."
	default:
		return "Answer " + human.Line(asker.Title, 30)
	}
}
