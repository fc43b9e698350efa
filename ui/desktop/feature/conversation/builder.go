package conversation

import (
	"cmp"
	"slices"
	"strconv"

	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/run/answer"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/reply"
	"a2adesk/ui/desktop/view/transcript"
	"a2adesk/ui/desktop/view/work"
)

// builder makes the views of a run's turns, and reuses those that have not changed. Only the run's jobs touch it.
type builder struct {
	// view is only for callbacks, and for what never changes.
	view  *runView
	run   *run.Run
	cache work.Cache
	// repeatable says, by its entry, whether a turn's message makes sense to send again.
	repeatable map[int]bool
}

// builtRun is a run at one moment, with its views.
type builtRun struct {
	run      *run.Run
	snapshot run.Snapshot
	turns    []builtTurn
	// growTexts gives the streamed texts their latest content.
	growTexts func()
}

// builtTurn is a turn with its views, any of which may be nil.
type builtTurn struct {
	timeline.Turn
	sent         kit.View
	isRepeatable bool
	items        []kit.View
	question     kit.View
}

// item is a step or a result, with the entry at which it began.
type item struct {
	entry int
	views []kit.View
}

func (b *builder) build(choices choices) (builtRun, error) {
	if b.run == nil {
		r, err := b.view.thread.bench.Runs.Open(b.view.id)
		if err != nil {
			return builtRun{}, err
		}
		b.run = r
	}

	// The snapshot comes first, so that a change in between leads to another build.
	built := builtRun{run: b.run, snapshot: b.run.Snapshot()}
	turns := b.run.Turns()
	moveDecidedCalls(turns)

	for i := range turns {
		turn := &turns[i]

		var answered *protocol.Message
		if i > 0 {
			answered = turns[i-1].Answer.Question
		}

		sent := b.sent(turn, answered)
		built.turns = append(built.turns, builtTurn{
			Turn:         *turn,
			sent:         sent,
			isRepeatable: b.repeatable[turn.Entry],
			items:        b.items(turn, choices),
			question:     b.pastQuestion(turn),
		})
	}

	built.growTexts = b.cache.Finish()

	return built, nil
}

// moveDecidedCalls moves a call that had to be approved to the turn of the decision, which is when it ran.
func moveDecidedCalls(turns []timeline.Turn) {
	for i := range len(turns) - 1 {
		next := &turns[i+1]

		var kept []answer.ToolCall
		for _, call := range turns[i].Answer.Tools {
			if call.Approval != "" && call.At >= next.At {
				next.Answer.Tools = append(slices.Clip(next.Answer.Tools), call)
			} else {
				kept = append(kept, call)
			}
		}

		turns[i].Answer.Tools = kept
	}
}

func (b *builder) sent(turn *timeline.Turn, answered *protocol.Message) kit.View {
	key := work.Key{Kind: "sent", Entry: turn.Entry, Variant: strconv.FormatBool(turn.HasMessage)}

	return b.cache.View(key, func() kit.View {
		message, err := b.run.MessageOf(*turn)
		if err != nil {
			return kit.ErrorNotice(err)
		}

		if b.repeatable == nil {
			b.repeatable = map[int]bool{}
		}

		if message == nil { // It follows another's task, or its message has not left.
			_, b.repeatable[turn.Entry] = b.run.OriginalMessage()
			return transcript.Bubble(kit.NewText(b.run.Title(), theme.Body))
		}

		sent := transcript.ReadSent(message, answered)
		b.repeatable[turn.Entry] = !sent.AnswersTools
		if answered != nil {
			return sent.View("")
		}

		return sent.View(b.run.Setup.Skill)
	})
}

func (b *builder) pastQuestion(turn *timeline.Turn) kit.View {
	if !turn.State.Task().IsWaiting() {
		return nil
	}

	key := work.Key{Kind: "question", Entry: turn.Entry, Variant: turn.Took.String()}

	return b.cache.View(key, func() kit.View {
		setup := &b.run.Setup
		return reply.Past(b.view.thread.bench.Agents.NameOf(setup.AgentID, setup.Agent), turn)
	})
}

// items returns the turn's steps and results in the order in which they began, and then how it stands.
func (b *builder) items(turn *timeline.Turn, choices choices) []kit.View {
	said := &turn.Answer

	// The question's card shows a call that awaits approval.
	isAwaited := func(step work.Step) bool { return step.Call != nil && step.Call.Approval == answer.Awaited }
	steps := work.StepsOf(said)
	if turn.State.Task().IsWaiting() {
		steps = slices.DeleteFunc(steps, isAwaited)
	}

	var items []item
	for i, step := range steps[:min(len(steps), choices.limit)] {
		items = append(items, b.step(turn, step, i == len(steps)-1, choices))
	}

	// The results keep their own order, which is the task's.
	entry := 0
	for i, result := range said.Results[:min(len(said.Results), choices.limit)] {
		entry = max(entry, result.Entry)
		items = append(items, item{entry: entry, views: b.result(turn, result, i)})
	}
	slices.SortStableFunc(items, func(x, y item) int { return cmp.Compare(x.entry, y.entry) })

	var views []kit.View
	for _, item := range items {
		views = append(views, item.views...)
	}

	if total := max(len(steps), len(said.Results)); total > choices.limit {
		views = append(views, b.showMore(turn, total))
	}

	return append(views, b.standing(turn))
}

func (b *builder) step(turn *timeline.Turn, step work.Step, isLast bool, shown choices) item {
	state := work.StepState{IsOpen: shown.opened[step.ID], IsActive: turn.State.Active()}
	if step.Thought != nil {
		isLater := func(result answer.Result) bool { return result.Entry >= step.ID.Entry }
		state.IsActive = state.IsActive && isLast && !slices.ContainsFunc(turn.Answer.Results, isLater)
	}

	toggle := func() {
		b.view.change(func(c *choices) { c.opened[step.ID] = !c.opened[step.ID] })
	}

	return item{entry: step.ID.Entry, views: []kit.View{b.cache.Step(step, state, toggle)}}
}

func (b *builder) showMore(turn *timeline.Turn, total int) kit.View {
	return b.cache.View(work.Key{Kind: "more", Entry: turn.Entry, Index: total}, func() kit.View {
		showMore := func() {
			b.view.change(func(c *choices) { c.limit += itemsPageSize })
		}

		return kit.Row(0, kit.NewButton(kit.Link, "Show more ("+human.Number(total)+" in all)", showMore))
	})
}

// standing shows why a turn failed or, while there is no answer, the latest progress.
func (b *builder) standing(turn *timeline.Turn) kit.View {
	said := &turn.Answer
	key := work.Key{Kind: string(turn.State), Entry: turn.Entry}

	switch {
	case said.Failure != "":
		key.Variant = said.Failure
		return b.cache.View(key, func() kit.View { return work.Failure(said.Failure, turn.State) })
	case len(said.Results) > 0 || turn.State.Task().IsWaiting():
		return nil
	case said.Latest != "":
		key.Variant = human.Line(said.Latest, answer.MaxSummaryLength)
	case turn.State.Task() == protocol.Completed:
		key.Variant = "The task has no result."
	default:
		return nil
	}

	return b.cache.View(key, func() kit.View { return kit.NewText(key.Variant, theme.MutedBody) })
}
