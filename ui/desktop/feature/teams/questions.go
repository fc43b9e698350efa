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

// maxQuestionTabs is how many of the waiting steps the switch above a question offers.
const maxQuestionTabs = 6

// questionsPane shows the questions of the steps that wait for the user, one at a time. Other steps keep running.
type questionsPane struct {
	*kit.Box
	runPane *runPane
	// bars keeps each waiting step's bar, so that a half-typed answer survives a switch to another question.
	bars    map[barKey]ReplyBar
	waiting []barKey
	current barKey
}

// barKey identifies a step's bar. The run is nil for a step that has no agent.
type barKey struct {
	stepID string
	run    *run.Run
}

func newQuestionsPane(parent *runPane) *questionsPane {
	return &questionsPane{Box: kit.Column(0), runPane: parent, bars: map[barKey]ReplyBar{}}
}

// show updates the questions. It leaves out that of the open step, whose own run view asks it.
func (q *questionsPane) show(view team.View, openStepID string) {
	var waiting []barKey
	var titles []string

	for i := range view.Steps {
		step := &view.Steps[i]
		key := barKey{stepID: step.ID, run: step.Run}
		if step.IsOver() {
			delete(q.bars, key)
		}

		isOpen := step.ID == openStepID && step.Run != nil
		if !step.NeedsInput() || isOpen {
			continue
		}

		waiting = append(waiting, key)
		titles = append(titles, step.Title)
		if q.bars[key] == nil {
			q.bars[key] = q.newBar(step)
		}
	}

	if !slices.Equal(waiting, q.waiting) {
		q.waiting = waiting

		index := slices.Index(waiting, q.current)
		if index < 0 {
			index = 0
		}
		q.selectQuestion(index, titles)
	}

	if len(waiting) > 0 {
		q.bars[q.current].CatchUp()
	}
}

func (q *questionsPane) newBar(step *team.Progress) ReplyBar {
	if step.Run != nil {
		return q.runPane.page.host.Question(step.Run)
	}

	stepID := step.ID
	return newTeamQuestionBar(step.Question, func(text string) {
		q.runPane.run.Answer(stepID, text)
	})
}

func (q *questionsPane) selectQuestion(index int, titles []string) {
	if len(q.waiting) == 0 {
		q.Set()
		return
	}

	q.current = q.waiting[index]
	bar := q.bars[q.current]

	if len(q.waiting) > 1 {
		q.Set(q.newTabRow(index, titles), bar)
	} else {
		q.Set(bar)
	}
	bar.CatchUp()
}

func (q *questionsPane) newTabRow(selected int, titles []string) kit.View {
	count := kit.NewLabel(human.Count(len(titles), "question"), theme.Caption)
	shownTitles := titles[:min(len(titles), maxQuestionTabs)]
	tabs := kit.NewSwitch(kit.Segment, shownTitles, func(i int) { q.selectQuestion(i, titles) })

	row := kit.Row(theme.Spacing, count, tabs.WithSelected(selected))
	return row.Pad(theme.Margin, 5).WithBackground(theme.Raised).WithHairlines(kit.Top)
}

// submit sends the current answer if its bar has the focus, and reports whether it has.
func (q *questionsPane) submit() bool {
	if len(q.waiting) == 0 {
		return false
	}

	return q.bars[q.current].Submit(false)
}

// teamQuestionBar asks the question of a step that has no agent.
type teamQuestionBar struct {
	*kit.Box
	input    *kit.Input
	onAnswer func(text string)
}

func newTeamQuestionBar(question string, onAnswer func(text string)) *teamQuestionBar {
	b := &teamQuestionBar{input: kit.NewInput("Your answer"), onAnswer: onAnswer}
	b.input.OnSubmitted = b.send

	heading := kit.NewLabel("The team asks:", theme.Strong.WithColor(theme.NeedsInput))
	promptArea := kit.NewScroll(kit.Column(4, heading, content.Markdown(question))).WithMaxHeight(160)
	answerRow := kit.Row(theme.Spacing, kit.Grow(b.input), kit.NewButton(kit.Primary, "Reply", b.send))
	body := kit.Column(theme.Spacing, promptArea, answerRow)
	b.Box = body.PadEach(11, theme.Margin, 10, theme.Margin).WithBackground(theme.Raised).WithHairlines(kit.Top)

	return b
}

func (b *teamQuestionBar) send() {
	text := strings.TrimSpace(b.input.Text())
	b.input.SetInvalid(text == "")
	if text != "" {
		b.onAnswer(text)
	}
}

// CatchUp implements ReplyBar. The question never changes.
func (b *teamQuestionBar) CatchUp() {}

// Submit implements ReplyBar. This bar always needs the focus.
func (b *teamQuestionBar) Submit(bool) bool {
	if !kit.HasFocus(b.input) {
		return false
	}

	b.send()
	return true
}
