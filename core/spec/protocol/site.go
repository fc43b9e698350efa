package protocol

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// SiteTasks is where a site agent takes tasks, under its address.
const SiteTasks = "/a2a/tasks"

// Site encodes the call by the convention of site agents.
func (c Call) Site() (Route, error) {
	task := SiteTasks + "/" + segment(c.TaskID)
	switch c.Operation {
	case Send:
		body, err := SiteBody(&c.Message, c.Constraints)
		return Route{Method: http.MethodPost, Path: SiteTasks, Body: cmp.Or(c.SiteBody, body.String())}, err
	case GetTask:
		return Route{Method: http.MethodGet, Path: task}, nil
	case GetResult:
		return Route{Method: http.MethodGet, Path: task + "/result"}, nil
	default:
		return Route{}, unsupported("A site agent", c.Operation)
	}
}

// SiteBody words a message as a site agent's task. Constraints is JSON, or empty.
func SiteBody(m *Message, constraints string) (*jsondoc.Value, error) {
	var input *jsondoc.Value
	for _, part := range m.Parts {
		if part.Kind == FilePart || part.Kind == LinkPart || part.Kind == DataPart && input != nil {
			return nil, fault.New(fault.Usage, "A site agent takes one input, and no files or URLs").WithHint("Nothing was sent.")
		}
		if part.Kind == DataPart {
			input, _ = jsondoc.Parse(part.Content)
		}
	}

	if text := m.Text(); text != "" {
		if input != nil && (input.Kind() != jsondoc.Object || input.Get("text") != nil) {
			return nil, fault.New(fault.Usage, "A site agent takes one input, and this data leaves no place for the text").WithHint("Nothing was sent.")
		}
		input = input.With("text", jsondoc.NewString(text))
	}

	metadata, _ := jsondoc.Parse(m.Metadata)
	limits, _ := jsondoc.Parse(constraints)
	body := jsondoc.NewObject(
		jsondoc.Pair("capability", metadata.Get("skillId")), jsondoc.Pair("input", cmp.Or(input, jsondoc.NewObject())), jsondoc.Pair("constraints", limits))
	if rest := metadata.With("skillId", nil); rest.Len() > 0 {
		body = body.With("metadata", rest)
	}
	if m.TaskID != "" {
		body = body.With("task_id", jsondoc.NewString(m.TaskID))
	}

	return body, nil
}

func siteMessage(request string) *Message {
	body, _ := jsondoc.Parse(request)
	m := &Message{FromUser: true, TaskID: body.Get("task_id").Text(), Parts: []Part{sitePart(request, body)}}
	if input := body.Get("input"); input.Len() == 1 && input.Get("text").Kind() == jsondoc.String {
		m.Parts[0] = sitePart("", input.Get("text"))
	} else if input != nil {
		m.Parts[0] = sitePart("", input)
	}
	return m
}

// sitePart is a value as a part or, if there is none, the text that was not JSON.
func sitePart(text string, value *jsondoc.Value) Part {
	if value == nil || value.Kind() == jsondoc.String {
		return Part{Content: cmp.Or(value.Str(), text)}
	}
	return Part{Kind: DataPart, Content: value.String()}
}

var siteStates = map[State][]string{
	Submitted:     {"pending", "queued", "accepted", "created", "new", "received", "scheduled"},
	Working:       {"running", "processing", "inprogress", "started", "active", "executing"},
	Completed:     {"complete", "done", "succeeded", "success", "successful", "finished", "ok"},
	Failed:        {"error", "errored", "failure", "timeout", "timedout", "expired"},
	Canceled:      {"aborted", "stopped"},
	Rejected:      {"declined", "denied", "refused"},
	InputRequired: {"needsinput", "awaitinginput", "inputrequired"},
}

func parseSiteState(spelling string) (State, bool) {
	plain := strings.ToLower(strings.ReplaceAll(separators.Replace(spelling), " ", ""))
	for state, spellings := range siteStates {
		if slices.Contains(spellings, plain) {
			return state, true
		}
	}
	return ParseState(spelling)
}

// present returns the first of some members that is there and is not null.
func present(object *jsondoc.Value, names ...string) *jsondoc.Value {
	for _, name := range names {
		if value := object.Get(name); value.Kind() > jsondoc.Null {
			return value
		}
	}
	return nil
}

// site reads a site agent's reply as the task that it describes.
func (d *Decoder) site(operation Operation, frame string) Event {
	doc, err := jsondoc.Parse(frame)
	if err != nil && operation != GetResult {
		return notJSON(frame, err)
	}

	task := doc
	if inner := present(doc, "task", "data"); present(inner, "task_id", "taskId", "id") != nil && present(inner, "status", "state") != nil && operation != GetResult {
		task = inner
	}

	said := present(task, "status", "state")
	spelling := cmp.Or(present(said, "state"), said).Text()
	state, known := parseSiteState(spelling)
	event := Event{Kind: TaskEvent, TaskID: present(task, "task_id", "taskId", "id").Text(), Status: Status{State: state}}
	if words := present(task, "error", "message", "detail"); words != nil {
		event.Status.Message = &Message{Parts: []Part{sitePart("", cmp.Or(present(words, "message"), words))}}
	}

	result := present(task, "result", "output")
	switch {
	case operation == GetResult:
		return siteResult(event, frame, doc)
	case said == nil && present(task, "error") != nil:
		return Event{Kind: ErrorEvent, Fault: errorIn(task)}
	case event.TaskID == "" && operation == Send && (said == nil || state == Completed): // It answered at once.
		return Event{Kind: MessageEvent, Message: &Message{Parts: []Part{sitePart("", cmp.Or(result, doc))}}}
	case said == nil && result != nil:
		event.Status.State = Completed
	case said == nil && operation == Send:
		event.Status.State = Submitted
	case !known:
		event.Findings = append(event.Findings, ruleState.At("/status", fmt.Sprintf("Unknown task state %q", human.Line(spelling, 60))))
	}

	event.ResultDue = event.Status.State == Completed && result == nil
	if result != nil {
		event.Artifacts = []Artifact{{ID: "result", Name: "result", Parts: []Part{sitePart("", result)}}}
	}

	return event
}

// taskWords are the members that say something of the task, rather than being its result.
var taskWords = []string{"id", "taskid", "status", "state", "capability", "message", "error", "progress", "createdat", "updatedat", "completedat"}

// siteResult takes the whole body for the result, unless all else in it is about the task: a result
// may well have an id or a status of its own.
func siteResult(task Event, frame string, doc *jsondoc.Value) Event {
	rest := doc.MapChildren(func(key string, value *jsondoc.Value) *jsondoc.Value {
		if slices.Contains(taskWords, strings.ToLower(separators.Replace(key))) {
			return nil
		}
		return value
	})

	if state := task.Status.State; rest.Len() == 0 && state != Unknown && state != Completed {
		task.TaskID = ""
		return task
	} else if rest.Len() == 0 && present(doc, "error") != nil {
		return Event{Kind: ErrorEvent, Fault: errorIn(doc)}
	}

	if inner := present(rest, "result", "output"); inner != nil && rest.Len() == 1 {
		doc = inner
	}

	event := Event{Kind: TaskEvent, Status: Status{State: Completed}}
	if frame != "" {
		event.Artifacts = []Artifact{{ID: "result", Name: "result", Parts: []Part{sitePart(frame, doc)}}}
	}

	return event
}
