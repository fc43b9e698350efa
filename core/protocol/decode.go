package protocol

import (
	"fmt"
	"strings"
	"time"

	"a2adesk/core/finding"
	"a2adesk/core/human"
	"a2adesk/core/jsondoc"
)

var (
	ruleNotJSON   = finding.Rule{ID: "frame-not-json", Severity: finding.Error, Fix: "Send one JSON-RPC response in each frame."}
	ruleUnknown   = finding.Rule{ID: "frame-unknown-kind", Severity: finding.Error, Fix: "Send a task, a message, a status update or an artifact update."}
	ruleType      = finding.Rule{ID: "frame-wrong-type", Severity: finding.Error}
	ruleState     = finding.Rule{ID: "frame-unknown-state", Severity: finding.Error, Fix: "Use one of the specification's task states."}
	ruleTimestamp = finding.Rule{ID: "frame-timestamp", Severity: finding.Warning, Fix: "Write it like 2027-01-02T10:00:00.000Z (§5.6.1)."}
	rulePart      = finding.Rule{ID: "frame-bad-part", Severity: finding.Error}
)

// Decoder decodes frames of any version by their shape, each alone and in one pass.
// Reusing one saves its buffers. It is not safe for concurrent use.
type Decoder struct {
	json     jsondoc.Reader
	findings []finding.Finding
	// legacy records that the frame departs from the 1.0 shape, so that it cannot be passed on as it is.
	legacy bool
}

// body is the union of the members of every kind of event, since the kind may be named last or never.
type body struct {
	Event
	message  Message
	id       string
	tag      string
	isUpdate bool
	hasState bool
	hasParts bool
}

// Decode reads a JSON-RPC response. A frame that makes no sense gives an Unreadable event with a finding.
func (d *Decoder) Decode(frame string) Event {
	d.reset(frame)
	var event Event
	if d.json.Peek() == jsondoc.Object {
		d.envelope(&event)
	} else {
		d.json.Raw()
	}
	if err := d.json.Finish(); err != nil {
		return Event{Findings: []finding.Finding{ruleNotJSON.At("", fmt.Sprintf("The frame is not JSON (%v): %s", err, human.Line(frame, 120)))}}
	}
	if event.Kind == Unreadable {
		d.findings = append(d.findings, ruleUnknown.At("", "The frame holds no event of a known kind: "+human.Line(frame, 200)))
	}
	if d.legacy {
		event.verbatim = ""
	}
	event.Findings = d.findings
	return event
}

// DecodeSent reads the message out of one of our own requests. It is nil if there is none.
func (d *Decoder) DecodeSent(request string) *Message {
	d.reset(request)
	var b body
	for key := range d.object("") {
		if key == "params" {
			d.body(&b)
		} else {
			d.json.Raw()
		}
	}
	return b.Message
}

func (d *Decoder) reset(text string) {
	d.json.Reset(text)
	d.findings, d.legacy = nil, false
}

func (d *Decoder) envelope(event *Event) {
	for key := range d.json.Members {
		switch {
		case key == "result" && d.json.Peek() == jsondoc.Object && event.Kind != ErrorEvent:
			var b body
			start := d.json.Mark()
			d.body(&b)
			*event = b.event()
			event.verbatim = d.json.Since(start)
			d.legacy = d.legacy || b.Kind == Unreadable
		case key == "error" && d.json.Peek() != jsondoc.Null:
			*event = Event{Kind: ErrorEvent, Fault: readError(d.json.Value())}
		default:
			d.json.Raw()
		}
	}
}

var eventKinds = map[string]EventKind{
	"task": TaskEvent, "message": MessageEvent,
	"statusUpdate": StatusEvent, "status-update": StatusEvent,
	"artifactUpdate": ArtifactEvent, "artifact-update": ArtifactEvent,
}

// body reads an event, through the wrapper that 1.0 puts around it.
func (d *Decoder) body(b *body) {
	for key := range d.object("") {
		switch key = d.camel(key); key {
		case "task", "statusUpdate", "artifactUpdate":
			if d.json.Peek() == jsondoc.Object {
				b.Kind = eventKinds[key]
			}
			d.body(b)
		case "message":
			if b.Message = d.message(); b.Message != nil {
				b.Kind = MessageEvent
			}
		case "kind":
			b.tag, d.legacy = d.json.Text(), true
		case "id":
			b.id = d.json.Text()
		case "status":
			b.Status, b.hasState = d.status(), true
		case "artifact":
			b.Artifacts, b.isUpdate = []Artifact{d.artifact()}, true
		case "artifacts":
			for range d.array(key) {
				b.Artifacts = append(b.Artifacts, d.artifact())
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
			b.hasParts = b.hasParts || key == "parts"
			d.messageMember(&b.message, key)
		}
	}
}

func (b *body) event() Event {
	event := b.Event
	event.TaskID, event.ContextID, event.Metadata = b.message.TaskID, b.message.ContextID, b.message.Metadata
	switch {
	case b.Kind != Unreadable:
	case b.tag != "":
		event.Kind = eventKinds[b.tag]
	case b.isUpdate:
		event.Kind = ArtifactEvent
	case b.hasState && b.id == "":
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
		event.TaskID, event.ContextID, event.Metadata = event.Message.TaskID, event.Message.ContextID, ""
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
	state, known := parseState(spelling)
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

// camel accepts the snake_case keys that protobuf's JSON mapping allows.
func (d *Decoder) camel(key string) string {
	if strings.IndexByte(key, '_') < 0 {
		return key
	}
	d.legacy = true
	return jsondoc.CamelCase(key)
}

// maxFindings keeps a frame with a million bad parts from costing more than the frame itself.
const maxFindings = 20

func (d *Decoder) report(rule finding.Rule, pointer, message string) {
	d.legacy = true
	if len(d.findings) < maxFindings {
		d.findings = append(d.findings, rule.At(pointer, message))
	}
}

// expect passes over a value of the wrong kind. Null counts as leaving it out.
func (d *Decoder) expect(want jsondoc.Kind, name string) bool {
	got := d.json.Peek()
	if got == want {
		return true
	}
	if d.json.Raw(); got > jsondoc.Null {
		d.report(ruleType, "", fmt.Sprintf("Expected an %s for %s, found a JSON %s", want, name, got))
	}
	return false
}

func (d *Decoder) object(name string) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		if d.expect(jsondoc.Object, name) {
			d.json.Members(yield)
		}
	}
}

func (d *Decoder) array(name string) func(yield func(int) bool) {
	return func(yield func(int) bool) {
		if d.expect(jsondoc.Array, name) {
			d.json.Items(yield)
		}
	}
}
