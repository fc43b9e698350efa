package demo

import (
	"encoding/json"
	"strings"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"a2adesk/core/base/jsondoc"
)

const (
	askUserTool = "ask_user"
	// openRequestKey holds, in a question's metadata, the text that lacked a city. A task is stored with its
	// question, so the answer may come after a restart.
	openRequestKey = "request"
)

// openCall returns the call whose response the task waits for.
func (t *conciergeTurn) openCall() (call functionCall, found bool) {
	stored := t.request.StoredTask
	if stored == nil || stored.Status.Message == nil {
		return functionCall{}, false
	}

	calls := readFunctions[functionCall](stored.Status.Message, adkFunctionCall)
	if len(calls) == 0 {
		return functionCall{}, false
	}
	return calls[0], true
}

type askUserArgs struct {
	Question string `json:"question"`
}

// askForCity ends the turn with a question. The request is carried out once it has been answered.
func (t *conciergeTurn) askForCity(thought, question, request string) {
	call := newFunctionCall(askUserTool, askUserArgs{Question: question})
	t.generate(thought, call.longRunningPart())

	message := t.newQuestion(call)
	message.Metadata = map[string]any{openRequestKey: request}
	t.sendState(a2a.TaskStateInputRequired, message)
}

// takeCity reads the answer to askForCity, which may be a function response or plain text.
func (t *conciergeTurn) takeCity(open functionCall) {
	message := t.request.Message
	text := textOf(message)
	if response := open.responseIn(message); response != nil {
		text = strings.Join(stringsIn(response), " ")
		t.addToPrompt(countTokens(text))
	} else if !isOnlyText(message) {
		t.repeatQuestion(open, "That is not a response to the call "+open.ID+". Send one, or name the city in words.")
		return
	}

	t.setStatus(a2a.TaskStateWorking)
	request, _ := t.request.StoredTask.Status.Message.Metadata[openRequestKey].(string)

	answer := readQuery(text, t.now)
	switch {
	case answer.intent == intentFollowUp && answer.city != "":
		request += " " + text
		t.act(readQuery(request, t.now), request)
	case answer.intent != intentFollowUp && answer.intent != noIntent: // The user has moved on.
		t.act(answer, text)
	default:
		const question = "I know only large cities, such as Oslo, Lisbon or Tokyo. Which city?"
		t.askForCity("That is not one city that I know, so I have to ask again.", question, request)
	}
}

// stringsIn returns all the strings in a value, since a response may put its answer under any key.
func stringsIn(value *jsondoc.Value) []string {
	if value.Kind() == jsondoc.String {
		return []string{value.Str()}
	}

	var found []string
	for _, member := range value.Members() {
		found = append(found, stringsIn(member.Value)...)
	}
	return found
}

// takeVerdict runs the tool that waits for approval, but only if the message is a response that confirms it.
func (t *conciergeTurn) takeVerdict(open functionCall) {
	confirmed := open.responseIn(t.request.Message).Get("confirmed")
	if confirmed.Kind() != jsondoc.Bool {
		t.repeatQuestion(open, "Nothing has been done. Words cannot approve a tool: send a function response to the "+
			"call "+open.ID+", with confirmed set to true or false.")
		return
	}

	t.setStatus(a2a.TaskStateWorking)

	var args confirmationArgs
	_ = json.Unmarshal(open.Args, &args) // The call is our own.

	switch call := args.Original; {
	case !confirmed.IsTrue():
		t.sendResponse(call, toJSON(toolError{Error: "This tool call is rejected."}))
		t.answer("The user rejected the call, so it did not run.",
			"You rejected `"+call.Name+"`, so I did not run it. Your bookings are unchanged.")
	case call.Name == bookHotelTool:
		t.bookHotel(call)
	default:
		t.deleteBooking(call)
	}
}
