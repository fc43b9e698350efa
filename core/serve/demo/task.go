package demo

import (
	"context"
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

	ctx      context.Context
	request  *a2asrv.ExecutorContext
	yield    func(a2a.Event, error) bool
	speed    Speed
	contexts storedContexts
	stopped  bool
}

func (t *task) emit(event a2a.Event) {
	if !t.stopped {
		t.stopped = !t.yield(event, nil)
	}
}

// pause paces the stream, so that there is progress to watch.
func (t *task) pause(d time.Duration) {
	if t.stopped {
		return
	}

	select {
	case <-t.ctx.Done():
		t.stopped = true
	case <-time.After(d / time.Duration(max(t.speed, 1))):
	}
}

func (t *task) setStatus(state a2a.TaskState, parts ...*a2a.Part) {
	var message *a2a.Message
	if len(parts) > 0 {
		message = a2a.NewMessageForTask(a2a.MessageRoleAgent, t.request, parts...)
	}
	t.emit(a2a.NewStatusUpdateEvent(t.request, state, message))
}

// progress reports a step of the work, and waits for as long as the step takes.
func (t *task) progress(text string, duration time.Duration) {
	t.setStatus(a2a.TaskStateWorking, a2a.NewTextPart(text))
	t.pause(duration)
}

// reply answers with a message instead of a task.
func (t *task) reply(text string) {
	message := a2a.NewMessage(a2a.MessageRoleAgent, a2a.NewTextPart(text))
	message.ContextID = t.request.ContextID
	t.emit(message)
}

func (t *task) reject(reason string) {
	t.setStatus(a2a.TaskStateRejected, a2a.NewTextPart(reason))
}

// requireScope reports whether the sender of the latest message has a scope, and asks for it if not.
func (t *task) requireScope(scope string) bool {
	if host.CallerOf(t.request).HasScope(scope) {
		return true
	}

	text := "This needs the scope " + scope + ", which your credentials do not have. " +
		"Sign in with OAuth or OpenID Connect and ask for that scope, then send any message on this task."
	t.setStatus(a2a.TaskStateAuthRequired, a2a.NewTextPart(text))

	return false
}

// ask requests some fields, both in words and through the Structured Input extension.
func (t *task) ask(text string, fields, definitions *jsondoc.Value) {
	var names []string
	for _, field := range fields.Members() {
		names = append(names, field.Key)
	}

	schemaPart := host.NewDataPart(jsondoc.NewObject(
		jsondoc.Pair("type", jsondoc.NewString("object")),
		jsondoc.Pair("properties", fields),
		jsondoc.Pair("required", jsondoc.NewStrings(names...)),
		jsondoc.Pair("$defs", definitions),
	))

	id := "question-" + strconv.Itoa(len(userMessages(t.request)))
	schemaPart.MediaType = "application/schema+json"
	schemaPart.Metadata = map[string]any{card.StructuredInput: map[string]any{"type": "input_schema", "id": id}}

	t.setStatus(a2a.TaskStateInputRequired, a2a.NewTextPart(text), schemaPart)
}

func (t *task) sendChunk(name string, part *a2a.Part, isAppend, isLast bool) {
	event := a2a.NewArtifactUpdateEvent(t.request, a2a.ArtifactID(name), part)
	event.Artifact.Name = name
	event.Append = isAppend
	event.LastChunk = isLast
	t.emit(event)
}

// sendArtifact sends an artifact in one chunk.
func (t *task) sendArtifact(name string, part *a2a.Part) {
	t.sendChunk(name, part, false, true)
}

func newMarkdownPart(text string) *a2a.Part {
	part := a2a.NewTextPart(text)
	part.MediaType = "text/markdown"
	return part
}

// streamSummary streams Markdown a few words at a time, as a language model would.
func (t *task) streamSummary(markdown string) {
	separator := " "
	if strings.Contains(markdown, "\n") {
		separator = "\n\n"
	}

	t.streamWords(markdown+separator+"*"+sampleNote+".*", 2)
}

func (t *task) streamWords(markdown string, wordsPerChunk int) {
	words := strings.SplitAfter(markdown, " ")

	for start := 0; start < len(words); start += wordsPerChunk {
		end := min(start+wordsPerChunk, len(words))
		part := newMarkdownPart(strings.Join(words[start:end], ""))

		t.sendChunk("summary", part, start > 0, end == len(words))
		t.pause(12 * time.Millisecond)
	}
}

func (t *task) sendFile(name, mediaType string, content []byte) {
	part := a2a.NewRawPart(content)
	part.Filename = name
	part.MediaType = mediaType
	t.sendArtifact(name, part)
}

// finish sends the result and completes the task.
func finish[T any](t *task, name string, result T) {
	t.sendArtifact(name, host.NewDataPart(encodeSample(result)))
	t.complete()
}

func (t *task) complete() {
	t.pause(40 * time.Millisecond)
	t.setStatus(a2a.TaskStateCompleted)
}
