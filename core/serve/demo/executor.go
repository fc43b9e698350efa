package demo

import (
	"context"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
)

// executor runs an agent's skills. It reads a skill's input from data and from plain text, and asks for
// whatever is missing.
type executor struct {
	skills   []skill
	speed    Speed
	contexts storedContexts
}

// selectSkill returns the skill that a task's first message names, or else one whose keyword it contains,
// or else the first.
func (e *executor) selectSkill(first *a2a.Message) skill {
	skillID, _ := first.Metadata["skillId"].(string)
	for _, s := range e.skills {
		if s.id == skillID {
			return s
		}
	}

	words := strings.Fields(strings.ToLower(textOf(first)))
	for _, s := range e.skills {
		if s.keyword != "" && slices.Contains(words, s.keyword) {
			return s
		}
	}

	return e.skills[0]
}

// Execute implements a2asrv.AgentExecutor.
func (e *executor) Execute(ctx context.Context, request *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		e.execute(&task{
			ctx:      ctx,
			request:  request,
			yield:    yield,
			speed:    e.speed,
			contexts: e.contexts,
		})
	}
}

func (e *executor) execute(t *task) {
	request := t.request
	isNewTask := request.StoredTask == nil
	messages := userMessages(request)
	selected := e.selectSkill(messages[0])

	if selected.reply != nil {
		t.reply(selected.reply(textOf(request.Message)))
		return
	}
	if selected.isLongRunning() && isNewTask && len(request.RelatedTasks) > 0 {
		t.reply(describeTasks(request.RelatedTasks))
		return
	}

	if saved, found := loadCheckpoint(request.StoredTask); found {
		t.input = saved.input
		runSkill(t, selected, saved.stage)
		return
	}

	if isNewTask {
		t.emit(a2a.NewSubmittedTask(request, request.Message))
	}

	if selected.specialist != nil {
		selected.specialist.serve(t, selected.input, messages)
		return
	}

	t.input = selected.readInput(messages, time.Now())
	mayAskAgain := len(messages) > 1 || dataOf(messages[0]) == nil
	if requireValidInput(t, selected.input, leniency{mayAskAgain: mayAskAgain}) && t.requireScope(selected.scope) {
		runSkill(t, selected, 0)
	}
}

// Cancel implements a2asrv.AgentExecutor.
func (e *executor) Cancel(_ context.Context, request *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		yield(a2a.NewStatusUpdateEvent(request, a2a.TaskStateCanceled, nil), nil)
	}
}

// userMessages returns all of the user's messages on this task, so that the agent needs no state of its own.
func userMessages(request *a2asrv.ExecutorContext) []*a2a.Message {
	var messages []*a2a.Message
	if request.StoredTask != nil {
		for _, message := range request.StoredTask.History {
			if message.Role == a2a.MessageRoleUser && message.ID != request.Message.ID {
				messages = append(messages, message)
			}
		}
	}

	return append(messages, request.Message)
}

func textOf(message *a2a.Message) string {
	var texts []string
	for _, part := range message.Parts {
		texts = append(texts, part.Text())
	}
	return strings.TrimSpace(strings.Join(texts, " "))
}

// dataOf returns a message's first data part, or nil.
func dataOf(message *a2a.Message) *jsondoc.Value {
	for _, part := range message.Parts {
		if data := part.Data(); data != nil {
			encoded, _ := kv.Marshal(data) // It was decoded from JSON.
			value, _ := jsondoc.Parse(string(encoded))
			return value
		}
	}
	return nil
}
