package demo

import (
	"context"
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/card"
)

// task is one execution of a skill. Once it is cancelled, its methods do nothing.
type task struct {
	input *jsondoc.Value

	ctx     context.Context
	request *a2asrv.ExecutorContext
	yield   func(a2a.Event, error) bool
	speed   Speed
	stopped bool
}

func (t *task) emit(event a2a.Event) { t.stopped = t.stopped || !t.yield(event, nil) }

// pause paces the stream, so that there is progress to watch.
func (t *task) pause(d time.Duration) {
	if !t.stopped {
		select {
		case <-t.ctx.Done():
			t.stopped = true
		case <-time.After(d / time.Duration(max(t.speed, 1))):
		}
	}
}

func (t *task) status(state a2a.TaskState, parts ...*a2a.Part) {
	var message *a2a.Message
	if len(parts) > 0 {
		message = a2a.NewMessageForTask(a2a.MessageRoleAgent, t.request, parts...)
	}
	t.emit(a2a.NewStatusUpdateEvent(t.request, state, message))
}

func (t *task) progress(text string, takes time.Duration) {
	t.status(a2a.TaskStateWorking, a2a.NewTextPart(text))
	t.pause(takes)
}

// answer replies with a message, in place of a task.
func (t *task) answer(text string) {
	message := a2a.NewMessage(a2a.MessageRoleAgent, a2a.NewTextPart(text))
	message.ContextID = t.request.ContextID
	t.emit(message)
}

func (t *task) reject(why string) { t.status(a2a.TaskStateRejected, a2a.NewTextPart(why)) }

// authorized asks for a scope, unless the sender of the latest message has it.
func (t *task) authorized(scope string) bool {
	has := host.CallerOf(t.request).Has(scope)
	if !has {
		t.status(a2a.TaskStateAuthRequired, a2a.NewTextPart("This needs the scope "+scope+", which your credentials do not have. "+
			"Sign in with OAuth or OpenID Connect and ask for that scope, then send any message on this task."))
	}
	return has
}

// ask requests some fields, in words and by the Structured Input extension.
func (t *task) ask(text string, fields, definitions *jsondoc.Value) {
	var names []string
	for _, m := range fields.Members() {
		names = append(names, m.Key)
	}

	part := host.DataPart(jsondoc.NewObject(
		jsondoc.Pair("type", jsondoc.NewString("object")), jsondoc.Pair("properties", fields),
		jsondoc.Pair("required", jsondoc.NewStrings(names...)), jsondoc.Pair("$defs", definitions),
	))

	part.MediaType = "application/schema+json"
	id := "question-" + strconv.Itoa(len(userMessages(t.request)))
	part.Metadata = map[string]any{card.StructuredInput: map[string]any{"type": "input_schema", "id": id}}
	t.status(a2a.TaskStateInputRequired, a2a.NewTextPart(text), part)
}

func (t *task) artifact(name string, part *a2a.Part, appended, last bool) {
	event := a2a.NewArtifactUpdateEvent(t.request, a2a.ArtifactID(name), part)
	event.Artifact.Name = name
	event.Append = appended
	event.LastChunk = last
	t.emit(event)
}

// narrate streams Markdown a few words at a time, as a language model would.
func (t *task) narrate(markdown string) {
	gap := map[bool]string{true: "\n\n", false: " "}[strings.Contains(markdown, "\n")]
	words := strings.SplitAfter(markdown+gap+"*"+sampleNote+".*", " ")
	for at := 0; at < len(words); at += 2 {
		part := a2a.NewTextPart(strings.Join(words[at:min(at+2, len(words))], ""))
		part.MediaType = "text/markdown"
		t.artifact("summary", part, at > 0, at+2 >= len(words))
		t.pause(12 * time.Millisecond)
	}
}

func (t *task) file(name, mediaType string, content []byte) {
	part := a2a.NewRawPart(content)
	part.Filename = name
	part.MediaType = mediaType
	t.artifact(name, part, false, true)
}

// finish sends the result and completes the task.
func finish[T any](t *task, name string, result T) {
	t.artifact(name, host.DataPart(sampled(result)), false, true)
	t.pause(40 * time.Millisecond)
	t.status(a2a.TaskStateCompleted)
}

// day reads a date that the schema has passed.
func (t *task) day(name string) time.Time {
	day, _ := time.Parse(time.DateOnly, t.input.Get(name).Str())
	return day
}

func money(dollars float64) json.Number { return json.Number(strconv.FormatFloat(dollars, 'f', 2, 64)) }

// plain keeps the user's words from being read as Markdown.
var plain = strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "`", "\\`", "[", `\[`, "<", `\<`, "&", `\&`)
