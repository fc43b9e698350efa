package demo

import (
	"encoding/json"
	"maps"
	"strings"
	"time"
	"unicode"

	"github.com/a2aproject/a2a-go/v2/a2a"
)

// tokenPause is the time between two streamed words.
const tokenPause = 25 * time.Millisecond

// countTokens counts each word and each number as one token.
func countTokens(text string) int {
	isSeparator := func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number) }

	count := 0
	for range strings.FieldsFuncSeq(text, isSeparator) {
		count++
	}
	return count
}

// adkTurn sends the events of one turn as ADK for JavaScript does. Each of the model's outputs is an artifact, which
// grows word by word and is then replaced by a whole copy.
type adkTurn struct {
	*task
	author       string
	invocationID string
	// promptTokens is the size of the conversation so far, all of which a model would read for its next output.
	promptTokens int
	// saveTokens is told of each addition to the conversation, as it happens.
	saveTokens func(added int)
}

func (t *adkTurn) addToPrompt(tokens int) {
	t.promptTokens += tokens
	t.saveTokens(tokens)
}

func (t *adkTurn) sessionMetadata() map[string]any {
	return map[string]any{
		"adk_app_name":   t.author,
		"adk_user_id":    "A2A_USER_" + t.request.ContextID,
		"adk_session_id": t.request.ContextID,
	}
}

// sendState changes the task's state. The message may be nil.
func (t *adkTurn) sendState(state a2a.TaskState, message *a2a.Message) {
	event := a2a.NewStatusUpdateEvent(t.request, state, message)
	event.Metadata = t.sessionMetadata()
	t.emit(event)
}

// newEvent returns a whole artifact, as an event of the agent's.
func (t *adkTurn) newEvent(id a2a.ArtifactID, parts ...*a2a.Part) *a2a.TaskArtifactUpdateEvent {
	event := a2a.NewArtifactUpdateEvent(t.request, id, parts...)
	event.Append = false
	event.LastChunk = true

	event.Metadata = t.sessionMetadata()
	maps.Copy(event.Metadata, map[string]any{
		"adk_invocation_id": t.invocationID,
		"adk_author":        t.author,
		adkLongRunning:      parts[len(parts)-1].Metadata[adkLongRunning] == true,
	})

	return event
}

func newThoughtPart(text string) *a2a.Part {
	part := a2a.NewTextPart(text)
	part.Metadata = map[string]any{"adk_thought": true}
	return part
}

// generate sends one output of the model: a thought, and then either Markdown or a function call.
func (t *adkTurn) generate(thought string, output *a2a.Part) {
	var chunks []*a2a.Part
	for word := range strings.SplitAfterSeq(thought, " ") {
		chunks = append(chunks, newThoughtPart(word))
	}

	outputText := output.Text()
	if data := output.Data(); data != nil {
		var call functionCall
		_ = json.Unmarshal(toJSON(data), &call) // It was made from one.
		outputText = call.Name + " " + string(call.Args)
	} else {
		for word := range strings.SplitAfterSeq(outputText, " ") {
			chunks = append(chunks, newMarkdownPart(word))
		}
	}

	id := a2a.NewArtifactID()
	for i, chunk := range chunks {
		event := t.newEvent(id, chunk)
		event.Append = i > 0
		event.LastChunk = false
		event.Metadata["adk_partial"] = true

		t.emit(event)
		t.pause(tokenPause)
	}

	usage := t.countUsage(thought, outputText)
	whole := t.newEvent(id, newThoughtPart(thought), output)
	whole.Metadata["adk_usage_metadata"] = usage
	// A task does not keep an event's metadata, so a client that does not stream finds these on the artifact.
	whole.Artifact.Metadata = map[string]any{"adk_author": t.author, "adk_usage_metadata": usage}
	t.emit(whole)
}

// countUsage returns the usage of one output, and adds the output to the prompt of the next.
func (t *adkTurn) countUsage(thought, output string) map[string]any {
	prompt := t.promptTokens
	thoughts := countTokens(thought)
	candidates := countTokens(output)
	t.addToPrompt(candidates)

	return map[string]any{
		"promptTokenCount":     prompt,
		"thoughtsTokenCount":   thoughts,
		"candidatesTokenCount": candidates,
		"totalTokenCount":      prompt + thoughts + candidates,
	}
}

// sendResponse sends what a tool returned.
func (t *adkTurn) sendResponse(call functionCall, response json.RawMessage) {
	t.addToPrompt(countTokens(string(response)))

	part := newFunctionPart(adkFunctionResponse, functionResponse{ID: call.ID, Name: call.Name, Response: response})
	t.emit(t.newEvent(a2a.NewArtifactID(), part))
}

// requestConfirmation makes a call that must be approved, and ends the turn with that request.
func (t *adkTurn) requestConfirmation(thought, hint string, call functionCall) {
	t.generate(thought, call.part())

	args := confirmationArgs{Original: call, Confirmation: toolConfirmation{Hint: hint}}
	request := newFunctionCall(adkConfirmationTool, args)
	t.emit(t.newEvent(a2a.NewArtifactID(), request.longRunningPart()))
	t.sendState(a2a.TaskStateInputRequired, t.newQuestion(request))
}

// newQuestion returns the status message of a task that waits for the response to a call.
func (t *adkTurn) newQuestion(call functionCall) *a2a.Message {
	return a2a.NewMessageForTask(a2a.MessageRoleAgent, t.request, call.longRunningPart())
}

// repeatQuestion answers a message that lacks the response to the open call.
func (t *adkTurn) repeatQuestion(call functionCall, reason string) {
	complaint := a2a.NewTextPart(reason)
	complaint.Metadata = map[string]any{"validation_error": true}

	question := t.newQuestion(call)
	question.Parts = append(question.Parts, complaint)
	question.Metadata = t.request.StoredTask.Status.Message.Metadata
	t.sendState(a2a.TaskStateInputRequired, question)
}
