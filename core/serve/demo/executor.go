package demo

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/schema"
)

// specialist gathers a skill's input from data and from plain text, and asks for what is missing.
type specialist struct {
	skills []skill
	speed  Speed
}

func (s *specialist) pick(first *a2a.Message) skill {
	named, _ := first.Metadata["skillId"].(string)
	text := strings.ToLower(textOf(first))
	for _, picks := range []func(skill) bool{
		func(k skill) bool { return k.id == named },
		func(k skill) bool { return k.cue != "" && slices.Contains(strings.Fields(text), k.cue) },
	} {
		if i := slices.IndexFunc(s.skills, picks); i >= 0 {
			return s.skills[i]
		}
	}

	return s.skills[0]
}

func (s *specialist) Execute(ctx context.Context, request *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		said := userMessages(request)
		chosen := s.pick(said[0])
		t := &task{ctx: ctx, request: request, yield: yield, speed: s.speed}
		switch at, interrupted := checkpointOf(request.StoredTask); {
		case chosen.reply != nil:
			t.answer(chosen.reply(textOf(request.Message)))
		case chosen.isLong() && request.StoredTask == nil && len(request.RelatedTasks) > 0:
			t.answer(describeTasks(request.RelatedTasks))
		case interrupted:
			t.input = at.input
			t.carryOut(chosen, at.stage)
		default:
			if request.StoredTask == nil {
				t.emit(a2a.NewSubmittedTask(request, request.Message))
			}

			t.input = chosen.gather(said, time.Now())
			if t.complete(chosen.input, len(said) > 1 || dataOf(said[0]) == nil) && t.authorized(chosen.scope) {
				t.carryOut(chosen, 0)
			}
		}
	}
}

func (s *specialist) Cancel(_ context.Context, request *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		yield(a2a.NewStatusUpdateEvent(request, a2a.TaskStateCanceled, nil), nil)
	}
}

// complete checks the input. It asks for what is missing, and for an answer that was wrong; data that
// was wrong from the start is rejected.
func (t *task) complete(contract *card.Contract, mayAsk bool) bool {
	problems, err := contract.Validate(t.input)
	if err != nil {
		t.reject("The input could not be checked: " + err.Error())
		return false
	}

	declared := contract.Doc.Get("properties")
	wanted := map[string]bool{}
	var wrong []string

	for _, problem := range problems {
		if keys := jsondoc.Keys(problem.Pointer); len(keys) > 0 {
			wanted[keys[0]] = true
		}
		if problem.Message != schema.Required || strings.Count(problem.Pointer, "/") > 1 {
			wrong = append(wrong, problem.String())
		}
	}

	fields := declared.MapChildren(func(name string, field *jsondoc.Value) *jsondoc.Value {
		if !wanted[name] {
			return nil
		}
		return field
	})

	switch {
	case len(problems) == 0:
		return true
	case len(wrong) > 0 && (!mayAsk || fields.Len() == 0):
		t.reject("The input does not match the skill's schema. " + strings.Join(wrong, "; "))
	default:
		var titles []string
		for _, m := range fields.Members() {
			titles = append(titles, strings.ToLower(cmp.Or(m.Value.Get("title").Str(), m.Key)))
		}

		var definitions *jsondoc.Value
		if strings.Contains(fields.String(), `"$ref"`) {
			definitions = contract.Doc.Get("$defs")
		}

		t.ask(strings.Join(append(wrong, "I still need: "+strings.Join(titles, ", ")+"."), ". "), fields, definitions)
	}

	return false
}

// userMessages returns all that the user has said on this task, so that the agent keeps no state of its own.
func userMessages(request *a2asrv.ExecutorContext) []*a2a.Message {
	var said []*a2a.Message
	if request.StoredTask != nil {
		for _, message := range request.StoredTask.History {
			if message.Role == a2a.MessageRoleUser && message.ID != request.Message.ID {
				said = append(said, message)
			}
		}
	}
	return append(said, request.Message)
}

func textOf(message *a2a.Message) string {
	var texts []string
	for _, part := range message.Parts {
		texts = append(texts, part.Text())
	}
	return strings.TrimSpace(strings.Join(texts, " "))
}

func dataOf(message *a2a.Message) *jsondoc.Value {
	for _, part := range message.Parts {
		if data := part.Data(); data != nil {
			encoded, _ := kv.Marshal(data) // It was decoded from JSON.
			value, _ := jsondoc.ParseFile(encoded)
			return value
		}
	}
	return nil
}
