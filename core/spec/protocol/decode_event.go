package protocol

import (
	"fmt"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// body is the union of the members of every kind of event, since the kind may be named last or never.
type body struct {
	Event
	message  Message
	id       string
	tag      string
	isUpdate bool
	hasState bool
	hasParts bool
	// hasFinal tells a status update of 0.1, which has no tag, from a task.
	hasFinal bool
}

var eventKinds = map[string]EventKind{
	"task": TaskEvent, "message": MessageEvent,
	"statusUpdate": StatusEvent, "status-update": StatusEvent,
	"artifactUpdate": ArtifactEvent, "artifact-update": ArtifactEvent,
}

// body reads an event, through the wrapper that 1.0 puts around it.
func (d *Decoder) body(b *body) {
	for key := range d.object("") {
		d.member(b, key)
	}
}

func (d *Decoder) member(b *body, key string) {
	key = d.camel(key)
	switch key {
	case "task", "statusUpdate", "artifactUpdate":
		if d.json.Peek() == jsondoc.Object {
			b.Kind = eventKinds[key]
		}
		d.body(b)
	case "message", "msg":
		b.Message = d.message()
		if b.Message != nil {
			b.Kind = MessageEvent
			d.legacy = d.legacy || key == "msg"
		}
	case "kind":
		b.tag = d.json.Text()
		d.legacy = true
	case "id":
		b.id = d.json.Text()
	case "status":
		b.Status = d.status()
		b.hasState = true
	case "final":
		b.hasFinal = d.json.Raw() != ""
		d.legacy = true
	case "artifact":
		artifact := d.artifact(&b.Event)
		b.Artifacts = []Artifact{artifact}
		b.isUpdate = true
	case "artifacts":
		for range d.array(key) {
			b.Artifacts = append(b.Artifacts, d.artifact(new(Event)))
		}
	case "history":
		for range d.array(key) {
			if message := d.message(); message != nil {
				b.History = append(b.History, *message)
			}
		}
	case "append":
		b.Append = d.json.Raw() == "true"
	case "lastChunk":
		b.LastChunk = d.json.Raw() == "true"
	default:
		b.hasParts = b.hasParts || key == "parts" || key == "content"
		d.messageMember(&b.message, key)
	}
}

func (b *body) event() Event {
	event := b.Event
	event.TaskID = b.message.TaskID
	event.ContextID = b.message.ContextID
	event.Metadata = b.message.Metadata

	switch {
	case b.Kind != Unreadable:
	case b.tag != "":
		event.Kind = eventKinds[b.tag]
	case b.isUpdate:
		event.Kind = ArtifactEvent
	case b.hasState && (b.id == "" || b.hasFinal):
		event.Kind = StatusEvent
	case b.hasState:
		event.Kind = TaskEvent
	case b.hasParts:
		event.Kind = MessageEvent
	}

	if event.Kind == MessageEvent {
		if event.Message == nil {
			message := b.message
			event.Message = &message
		}

		event.TaskID = event.Message.TaskID
		event.ContextID = event.Message.ContextID
		event.Metadata = ""
	} else if event.TaskID == "" {
		event.TaskID = b.id
	}

	switch {
	case event.Kind == ArtifactEvent && len(event.Artifacts) == 0, event.Kind == StatusEvent && !b.hasState:
		event.Kind = Unreadable
	case event.Kind == TaskEvent && !b.hasState:
		event.Status.State = Unknown
	}

	return event
}

func (d *Decoder) status() Status {
	var status Status
	spelling := ""
	if d.json.Peek() == jsondoc.String {
		d.report(ruleType, "/status", "status is a string, not an object")
		spelling = d.json.Text()
	} else {
		for key := range d.object("status") {
			switch key {
			case "state":
				spelling = d.json.Text()
			case "timestamp":
				status.Timestamp = d.timestamp()
			case "message":
				status.Message = d.message()
			default:
				d.json.Raw()
			}
		}
	}

	state, known := ParseState(spelling)
	if !known {
		d.report(ruleState, "/status/state", fmt.Sprintf("Unknown task state %q", human.Line(spelling, 60)))
	}

	status.State = state
	d.legacy = d.legacy || spelling != protoNames[state]
	return status
}

func (d *Decoder) timestamp() string {
	text := d.json.Text()
	if _, err := time.Parse(time.RFC3339, text); err != nil && text != "" {
		problem := "is not ISO 8601"
		if _, err := time.Parse(time.RFC3339, text+"Z"); err == nil {
			problem = "has no time zone"
		}
		d.report(ruleTimestamp, "/status/timestamp", "Timestamp "+human.Line(text, 60)+" "+problem)
	}
	return text
}
