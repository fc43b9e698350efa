package protocol

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
)

// siteStates lists the names that site agents use for each state, besides the protocol's own.
var siteStates = map[State][]string{
	Submitted:     {"pending", "queued", "accepted", "created", "new", "received", "scheduled"},
	Working:       {"running", "processing", "inprogress", "started", "active", "executing"},
	Completed:     {"complete", "done", "succeeded", "success", "successful", "finished", "ok"},
	Failed:        {"error", "errored", "failure", "timeout", "timedout", "expired"},
	Canceled:      {"aborted", "stopped"},
	Rejected:      {"declined", "denied", "refused"},
	InputRequired: {"needsinput", "awaitinginput", "inputrequired"},
}

func parseSiteState(name string) (State, bool) {
	normalized := strings.ReplaceAll(normalizeName(name), " ", "")
	for state, names := range siteStates {
		if slices.Contains(names, normalized) {
			return state, true
		}
	}
	return ParseState(name)
}

// firstPresent returns the first of the named members that exists and is not null.
func firstPresent(object *jsondoc.Value, names ...string) *jsondoc.Value {
	for _, name := range names {
		if value := object.Get(name); isPresent(value) {
			return value
		}
	}
	return nil
}

func siteTaskID(task *jsondoc.Value) *jsondoc.Value {
	return firstPresent(task, "task_id", "taskId", "id")
}

func siteStatus(task *jsondoc.Value) *jsondoc.Value {
	return firstPresent(task, "status", "state")
}

// unwrapSiteTask returns the task that a reply has under "task" or "data", or else the reply itself.
func unwrapSiteTask(reply *jsondoc.Value) *jsondoc.Value {
	inner := firstPresent(reply, "task", "data")
	if siteTaskID(inner) != nil && siteStatus(inner) != nil {
		return inner
	}
	return reply
}

// decodeSiteReply reads a site agent's reply as the task that it describes.
func decodeSiteReply(operation Operation, frame string) Event {
	doc, err := jsondoc.Parse(frame)
	if err != nil && operation != GetResult {
		return notJSONEvent(frame, err)
	}

	task := doc
	if operation != GetResult {
		task = unwrapSiteTask(doc)
	}

	status := siteStatus(task)
	stateName := cmp.Or(firstPresent(status, "state"), status).Text()
	state, isKnownState := parseSiteState(stateName)
	event := Event{
		Kind:   TaskEvent,
		TaskID: siteTaskID(task).Text(),
		Status: Status{State: state, Message: siteStatusMessage(task)},
	}
	if operation == GetResult {
		return decodeSiteResult(event, frame, doc)
	}

	result := firstPresent(task, "result", "output")
	answeredAtOnce := operation == Send && event.TaskID == "" && (status == nil || state == Completed)
	switch {
	case status == nil && isPresent(task.Get("error")):
		return Event{Kind: ErrorEvent, Fault: findError(task)}
	case answeredAtOnce:
		answer := valuePart(cmp.Or(result, doc))
		return Event{Kind: MessageEvent, Message: &Message{Parts: []Part{answer}}}
	case status == nil && result != nil:
		event.Status.State = Completed
	case status == nil && operation == Send:
		event.Status.State = Submitted
	case !isKnownState:
		event.Findings = append(event.Findings, ruleUnknownState.At("/status", unknownStateMessage(stateName)))
	}

	event.ResultDue = event.Status.State == Completed && result == nil
	if result != nil {
		event.Artifacts = resultArtifacts(valuePart(result))
	}
	return event
}

// siteStatusMessage returns what a site agent says about a task, or nil.
func siteStatusMessage(task *jsondoc.Value) *Message {
	content := firstPresent(task, "error", "message", "detail")
	if content == nil {
		return nil
	}

	if nested := firstPresent(content, "message"); nested != nil {
		content = nested
	}
	return &Message{Parts: []Part{valuePart(content)}}
}

// siteTaskFields are the members that describe a task, as opposed to being its result.
var siteTaskFields = []string{
	"id", "taskid", "status", "state", "capability", "message", "error", "progress",
	"createdat", "updatedat", "completedat",
}

// decodeSiteResult reads the reply to GetResult. A result may have an id or a status of its own, so the whole body
// is the result, unless it has only task fields besides "result" or "output".
func decodeSiteResult(task Event, frame string, doc *jsondoc.Value) Event {
	rest := doc.MapChildren(func(key string, value *jsondoc.Value) *jsondoc.Value {
		if slices.Contains(siteTaskFields, normalizeName(key)) {
			return nil
		}
		return value
	})

	if rest.Len() == 0 {
		if state := task.Status.State; state != Unknown && state != Completed {
			task.TaskID = ""
			return task
		}
		if isPresent(doc.Get("error")) {
			return Event{Kind: ErrorEvent, Fault: findError(doc)}
		}
	}

	result := doc
	if inner := firstPresent(rest, "result", "output"); inner != nil && rest.Len() == 1 {
		result = inner
	}

	event := Event{Kind: TaskEvent, Status: Status{State: Completed}}
	if frame != "" {
		event.Artifacts = resultArtifacts(valueOrTextPart(result, frame))
	}
	return event
}

func resultArtifacts(part Part) []Artifact {
	return []Artifact{{ID: "result", Name: "result", Parts: []Part{part}}}
}
