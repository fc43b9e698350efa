package teams

import (
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/team"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/content"
)

// maxQuestions is how many questions are shown at once. The others follow as those are answered.
const maxQuestions = 6

// questionsView shows the questions of the steps that wait for the user. Other steps keep running.
type questionsView struct {
	*kit.Box
	turn *turnView
	// cards keeps each question's card, so that a half-typed answer survives while others come and go.
	cards map[askerKey]*questionCard
	shown []*questionCard
	more  *kit.Label
}

// askerKey identifies the first step that asks a question. The run is nil for a step that has no agent.
type askerKey struct {
	stepID string
	run    *run.Run
}

// questionCard is a question, with all the steps that ask it.
type questionCard struct {
	ReplyCard
	askers []*team.Progress
	others *kit.Label
}

func newQuestionsView(turn *turnView) *questionsView {
	return &questionsView{
		Box:   kit.Column(theme.Spacing),
		turn:  turn,
		cards: map[askerKey]*questionCard{},
		more:  kit.NewLabel("", theme.Caption),
	}
}

func (q *questionsView) show() {
	var questions []team.Question
	if q.turn.mayAct() {
		questions = q.turn.view.Questions()
	}

	q.shown = nil
	var views []kit.View

	for i, question := range questions[:min(len(questions), maxQuestions)] {
		card := q.cardOf(question.Steps[0])
		card.askers = question.Steps
		card.showOthers()
		card.SetHasMessageBox(i == 0 && q.turn.thread.page.composer.Visible()) // The box answers the first.
		card.CatchUp()

		q.shown = append(q.shown, card)
		views = append(views, card.ReplyCard, card.others)
	}

	if hiddenCount := len(questions) - maxQuestions; hiddenCount > 0 {
		q.more.SetText(human.Count(hiddenCount, "more question") + " after these")
		views = append(views, q.more)
	}
	q.Set(views...)

	if !team.IsUnfinished(q.turn.view.State) {
		clear(q.cards)
	}
}

func (q *questionsView) cardOf(step *team.Progress) *questionCard {
	key := askerKey{stepID: step.ID, run: step.Run}
	if card := q.cards[key]; card != nil {
		return card
	}

	page := q.turn.thread.page
	card := &questionCard{others: kit.NewLabel("", theme.Caption)}
	if step.Run != nil {
		card.ReplyCard = page.host.Question(step.Run, card.askersRuns)
	} else {
		card.ReplyCard = newTeamQuestionCard(step.Question, func(text string) {
			q.turn.run.Answer(key.stepID, text)
			page.Focus()
		})
	}
	q.cards[key] = card

	return card
}

func (c *questionCard) askersRuns() []*run.Run {
	runs := make([]*run.Run, len(c.askers))
	for i, step := range c.askers {
		runs[i] = step.Run
	}

	return runs
}

func (c *questionCard) showOthers() {
	var titles []string
	for _, step := range c.askers[1:] {
		titles = append(titles, step.Title)
	}

	c.others.SetShown(titles != nil)
	c.others.SetText("Also asked by " + human.Line(strings.Join(titles, ", "), 120) + ". One answer goes to all.")
}

// submit sends the answer in the card that has the focus, and reports whether one has.
func (q *questionsView) submit() bool {
	return slices.ContainsFunc(q.shown, func(card *questionCard) bool { return card.Submit(false) })
}

// teamQuestionCard asks the question of a step that has no agent.
type teamQuestionCard struct {
	*kit.Box
	input     *kit.Input
	answerRow *kit.Box
	onAnswer  func(text string)
}

func newTeamQuestionCard(question string, onAnswer func(text string)) *teamQuestionCard {
	c := &teamQuestionCard{input: kit.NewInput("Your answer"), onAnswer: onAnswer}
	c.input.OnSubmitted = c.send
	c.answerRow = kit.Row(theme.Spacing, kit.Grow(c.input), kit.NewButton(kit.Primary, "Reply", c.send))

	heading := kit.NewLabel("The team asks", theme.Strong.WithColor(theme.NeedsInput))
	prompt := kit.Column(4, heading, content.Markdown(question))
	c.Box = kit.Column(10, prompt, c.answerRow).Pad(12, 12).Card().WithBorder(theme.NeedsInput)

	return c
}

func (c *teamQuestionCard) send() {
	text := strings.TrimSpace(c.input.Text())
	c.input.SetInvalid(text == "")
	if text != "" {
		c.onAnswer(text)
	}
}

// CatchUp implements ReplyCard. The question never changes.
func (c *teamQuestionCard) CatchUp() {}

// SetHasMessageBox implements ReplyCard. What has been typed here stays in sight.
func (c *teamQuestionCard) SetHasMessageBox(has bool) {
	c.answerRow.SetShown(!has || c.input.Text() != "")
}

// Submit implements ReplyCard. This card always needs the focus.
func (c *teamQuestionCard) Submit(bool) bool {
	if !kit.HasFocus(c.input) {
		return false
	}

	c.send()
	return true
}
