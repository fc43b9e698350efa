package teams

import (
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/team"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// questions is where the steps that wait for the user are answered, one at a time, while the others go on.
type questions struct {
	*kit.Box
	stage *stage
	// bars keeps each asking step's bar, so that half an answer survives a look at another question.
	bars    map[barKey]Reply
	askers  []barKey
	current barKey
}

type barKey struct {
	id  string
	run *run.Run
}

func (q *questions) show(view team.View, except string) {
	var askers []barKey
	var titles []string
	for i := range view.Steps {
		step := &view.Steps[i]
		key := barKey{step.ID, step.Run}
		if step.Over() {
			delete(q.bars, key)
		}
		if !step.Asks() || step.ID == except && step.Run != nil { // Its own run is on screen, and asks there.
			continue
		}

		askers = append(askers, key)
		titles = append(titles, step.Title)
		if q.bars[key] == nil && step.Run != nil {
			q.bars[key] = q.stage.page.host.Question(step.Run)
		} else if q.bars[key] == nil {
			q.bars[key] = newPersonBar(step.Question, func(text string) { q.stage.run.Answer(key.id, text) })
		}
	}

	if !slices.Equal(askers, q.askers) {
		q.askers = askers
		q.pick(max(slices.Index(askers, q.current), 0), titles)
	}

	if len(askers) > 0 {
		q.bars[q.current].CatchUp()
	}
}

func (q *questions) pick(index int, titles []string) {
	if len(q.askers) == 0 {
		q.Set()
		return
	}

	var picker kit.View
	q.current = q.askers[index]
	if len(q.askers) > 1 {
		ways := kit.NewSwitch(kit.Segment, titles[:min(len(titles), 6)], func(i int) { q.pick(i, titles) }).Starting(index)
		picker = kit.Row(theme.Gap, kit.NewLabel(human.Count(len(titles), "question"), theme.Caption), ways).Pad(theme.Margin, 5).On(theme.Raised).Ruled(kit.Top)
	}

	q.Set(picker, q.bars[q.current])
	q.bars[q.current].CatchUp()
}

func (q *questions) submit() bool { return len(q.askers) > 0 && q.bars[q.current].Submit(false) }

// personBar asks the question of a step that has no agent.
type personBar struct {
	*kit.Box
	input *kit.Input
}

func newPersonBar(question string, answer func(string)) *personBar {
	b := &personBar{input: kit.NewInput("Your answer")}
	b.input.OnSubmitted = func() {
		text := strings.TrimSpace(b.input.Text())
		b.input.SetInvalid(text == "")
		if text != "" {
			answer(text)
		}
	}

	var prompt kit.Rich
	prompt.Add("The team asks: ", theme.Strong.In(theme.Asks)).Add(strings.ReplaceAll(question, "\n\n", "\n"), theme.Body)
	b.Box = kit.Column(theme.Gap, kit.NewScroll(prompt.View()).UpTo(160), kit.Row(theme.Gap, kit.Grow(b.input), kit.NewButton(kit.Primary, "Reply", b.input.OnSubmitted))).
		PadEach(11, theme.Margin, 10, theme.Margin).On(theme.Raised).Ruled(kit.Top)
	return b
}

func (b *personBar) CatchUp() {}

func (b *personBar) Submit(bool) bool {
	meant := kit.HasFocus(b.input)
	if meant {
		b.input.OnSubmitted()
	}
	return meant
}
