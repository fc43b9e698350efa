package protocol

import (
	"cmp"
	"fmt"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// eventFields collects the members of every kind of event, because a frame may name its kind last, or not at all.
type eventFields struct {
	Event
	// message has the members that a message has. Other events share some of them.
	message Message
	id      string
	// kindName is the "kind" member of 0.3.
	kindName    string
	hasArtifact bool
	hasStatus   bool
	hasParts    bool
	// hasFinal distinguishes a status update from a task in 0.1, which does not name kinds.
	hasFinal bool
}

var eventKinds = map[string]EventKind{
	"task":            TaskEvent,
	"message":         MessageEvent,
	"statusUpdate":    StatusEvent,
	"status-update":   StatusEvent,
	"artifactUpdate":  ArtifactEvent,
	"artifact-update": ArtifactEvent,
}

// readEventFields reads an event, with or without the wrapper that 1.0 puts around it.
func (d *Decoder) readEventFields(f *eventFields) {
	for key := range d.members("") {
		d.readEventField(f, key)
	}
}

func (d *Decoder) readEventField(f *eventFields, key string) {
	key = d.normalizeKey(key)
	switch key {
	case "task", "statusUpdate", "artifactUpdate":
		if d.json.Peek() == jsondoc.Object {
			f.Kind = eventKinds[key]
		}
		d.readEventFields(f)
	case "message", "msg":
		f.Message = d.readMessage()
		if f.Message != nil {
			f.Kind = MessageEvent
			if key == "msg" {
				d.needsReencoding = true
			}
		}
	case "kind":
		f.kindName = d.json.Text()
		d.needsReencoding = true
	case "id":
		f.id = d.json.Text()
	case "status":
		f.Status = d.readStatus()
		f.hasStatus = true
	case "final":
		f.hasFinal = true
		f.Final = d.readFlag()
		d.needsReencoding = true
	case "artifact":
		artifact := d.readArtifact(&f.Event)
		f.Artifacts = []Artifact{artifact}
		f.hasArtifact = true
	case "artifacts":
		for range d.items(key) {
			f.Artifacts = append(f.Artifacts, d.readArtifact(new(Event)))
		}
	case "history":
		for range d.items(key) {
			if message := d.readMessage(); message != nil {
				f.History = append(f.History, *message)
			}
		}
	case "append":
		f.Append = d.readFlag()
	case "lastChunk":
		f.LastChunk = d.readFlag()
	case "parts", "content":
		f.hasParts = true
		d.readMessageField(&f.message, key)
	default:
		d.readMessageField(&f.message, key)
	}
}

// inferKind returns the kind that the frame names or, if it names none, the kind that its members suggest.
func (f *eventFields) inferKind() EventKind {
	switch {
	case f.Kind != Unreadable:
		return f.Kind
	case f.kindName != "":
		return eventKinds[f.kindName]
	case f.hasArtifact:
		return ArtifactEvent
	case f.hasStatus && (f.id == "" || f.hasFinal):
		return StatusEvent
	case f.hasStatus:
		return TaskEvent
	case f.hasParts:
		return MessageEvent
	default:
		return Unreadable
	}
}

func (f *eventFields) toEvent() Event {
	event := f.Event
	event.Kind = f.inferKind()

	if event.Kind == MessageEvent {
		if event.Message == nil {
			message := f.message
			event.Message = &message
		}

		event.TaskID = event.Message.TaskID
		event.ContextID = event.Message.ContextID
		return event
	}

	event.TaskID = cmp.Or(f.message.TaskID, f.id)
	event.ContextID = f.message.ContextID
	event.Metadata = f.message.Metadata

	switch {
	case event.Kind == ArtifactEvent && len(event.Artifacts) == 0:
		event.Kind = Unreadable
	case event.Kind == StatusEvent && !f.hasStatus:
		event.Kind = Unreadable
	case event.Kind == TaskEvent && !f.hasStatus:
		event.Status.State = Unknown
	}

	return event
}

func (d *Decoder) readStatus() Status {
	var status Status
	stateName := ""
	if d.json.Peek() == jsondoc.String {
		d.report(ruleWrongType, "/status", "status is a string, not an object")
		stateName = d.json.Text()
	} else {
		for key := range d.members("status") {
			switch key {
			case "state":
				stateName = d.json.Text()
			case "timestamp":
				status.Timestamp = d.readTimestamp()
			case "message":
				status.Message = d.readMessage()
			default:
				d.json.Raw()
			}
		}
	}

	state, known := ParseState(stateName)
	if !known {
		d.report(ruleUnknownState, "/status/state", unknownStateMessage(stateName))
	}
	if stateName != protoNames[state] {
		d.needsReencoding = true
	}

	status.State = state
	return status
}

func unknownStateMessage(name string) string {
	return fmt.Sprintf("Unknown task state %q", human.Line(name, 60))
}

func (d *Decoder) readTimestamp() string {
	text := d.json.Text()
	if text == "" || isRFC3339(text) {
		return text
	}

	problem := "is not ISO 8601"
	if isRFC3339(text + "Z") {
		problem = "has no time zone"
	}
	d.report(ruleTimestamp, "/status/timestamp", "Timestamp "+human.Line(text, 60)+" "+problem)
	return text
}

func isRFC3339(text string) bool {
	_, err := time.Parse(time.RFC3339, text)
	return err == nil
}
