package protocol

import (
	"fmt"
	"iter"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// Framing tells the decoder what it cannot infer from the shape of a binding's frames.
type Framing uint8

// The framings.
const (
	// Enveloped frames are JSON-RPC responses.
	Enveloped Framing = iota
	// Bare frames are events with no envelope.
	Bare
	// Bare03 frames are bare, and follow 0.3's protobuf, which wraps a part's data in a second "data" object.
	// By shape alone that looks like data that has a member "data".
	Bare03
	// SiteReplies are the responses of a site agent.
	SiteReplies
)

// Decoder decodes frames of any version by their shape, each on its own and in one pass.
// Reusing one saves its buffers. It is not safe for concurrent use.
type Decoder struct {
	Framing Framing

	json     jsondoc.Reader
	findings []finding.Finding
	// needsReencoding is set when the frame departs from the 1.0 shape, and so cannot be passed on verbatim.
	needsReencoding bool
	// unwrapsParts is set when the frame's parts are wrapped as in 0.3's protobuf.
	unwrapsParts bool
	// plainLength is how much of the frame comes before any underscore, or escape that could stand for one.
	plainLength int
}

// Decode decodes one frame of an operation's response. A frame that makes no sense gives an Unreadable event
// with a finding.
func (d *Decoder) Decode(operation Operation, frame string) Event {
	if d.Framing == SiteReplies {
		return decodeSiteReply(operation, frame)
	}

	d.reset(frame)
	wantsEnvelope := d.Framing == Enveloped
	if operation == Webhook { // Webhook calls are bare JSON, whatever the binding.
		wantsEnvelope = false
		d.unwrapsParts = false
	}

	var event Event
	if d.json.Peek() == jsondoc.Object {
		d.readFrame(&event, wantsEnvelope)
	} else {
		d.json.Raw()
	}
	if err := d.json.Finish(); err != nil {
		return notJSONEvent(frame, err)
	}

	// A bare error also has a "message" or a "status", so up to here it looks like a flawed event.
	isFlawed := event.Kind == Unreadable || len(d.findings) > 0
	if isFlawed && event.TaskID == "" {
		doc, _ := jsondoc.Parse(frame)
		if agentErr := findError(doc); agentErr != nil {
			return Event{Kind: ErrorEvent, Fault: agentErr}
		}
	}

	if event.Kind == Unreadable {
		message := "The frame holds no event of a known kind: " + human.Line(frame, 200)
		d.findings = append(d.findings, ruleUnknownKind.At("", message))
	}
	if d.needsReencoding {
		event.verbatim = ""
	}

	event.Findings = d.findings
	return event
}

func notJSONEvent(frame string, err error) Event {
	message := fmt.Sprintf("The frame is not JSON (%v): %s", err, human.Line(frame, 120))
	return Event{Findings: []finding.Finding{ruleNotJSON.At("", message)}}
}

// DecodeRequest returns the message in one of our own requests, or nil if it has none.
func (d *Decoder) DecodeRequest(request string) *Message {
	if d.Framing == SiteReplies {
		return decodeSiteRequest(request)
	}

	d.reset(request)
	var fields eventFields
	for key := range d.members("") {
		if key == "params" {
			d.readEventFields(&fields)
		} else {
			d.readEventField(&fields, key)
		}
	}

	return fields.Message
}

// RequestFindings returns the flaws that the last DecodeRequest met.
func (d *Decoder) RequestFindings() []finding.Finding { return d.findings }

func (d *Decoder) reset(text string) {
	d.json.Reset(text)
	d.findings = nil
	d.needsReencoding = false
	d.unwrapsParts = d.Framing == Bare03

	plain, _, _ := strings.Cut(text, "_")
	plain, _, _ = strings.Cut(plain, `\`)
	d.plainLength = len(plain)
}

// readFrame reads an event with or without a JSON-RPC envelope.
func (d *Decoder) readFrame(event *Event, wantsEnvelope bool) {
	var fields eventFields
	var agentErr *fault.Fault
	result := ""
	for key := range d.json.Members {
		switch {
		case key == "result" && d.json.Peek() == jsondoc.Object:
			start := d.json.Mark()
			fields = eventFields{}
			d.readEventFields(&fields)
			result = d.json.Since(start)
		case key == "error" && d.json.Peek() != jsondoc.Null:
			agentErr = parseError(d.json.Value())
		case result != "" || key == "jsonrpc":
			d.json.Raw()
		default:
			d.readEventField(&fields, key)
		}
	}

	if agentErr != nil {
		*event = Event{Kind: ErrorEvent, Fault: agentErr}
		d.findings = nil
		return
	}

	*event = fields.toEvent()
	if result == "" {
		result = d.json.Since(0)
		if wantsEnvelope && event.Kind != Unreadable {
			d.report(ruleNoEnvelope, "", "The event is not inside a JSON-RPC response")
		}
	}
	event.verbatim = result

	hadWrapper := fields.Kind != Unreadable // Only the wrapper of 1.0 sets the kind while reading.
	if !hadWrapper || d.unwrapsParts {
		d.needsReencoding = true
	}
}

// normalizeKey converts the snake_case keys that protobuf's JSON mapping allows to camelCase.
func (d *Decoder) normalizeKey(key string) string {
	if d.json.Mark() <= d.plainLength || strings.IndexByte(key, '_') < 0 {
		return key
	}

	d.needsReencoding = true
	return jsondoc.CamelCase(key)
}

// maxFindings keeps a frame with a million bad parts from costing more than the frame itself.
const maxFindings = 20

func (d *Decoder) report(rule finding.Rule, pointer, message string) {
	d.needsReencoding = true
	if len(d.findings) < maxFindings {
		d.findings = append(d.findings, rule.At(pointer, message))
	}
}

// expect reports whether the next value is of the wanted kind. If not, it skips the value and reports a finding,
// except for null, which counts as leaving the value out.
func (d *Decoder) expect(want jsondoc.Kind, name string) bool {
	got := d.json.Peek()
	if got == want {
		return true
	}

	d.json.Raw()
	if got != jsondoc.Absent && got != jsondoc.Null {
		d.report(ruleWrongType, "", fmt.Sprintf("Expected an %s for %s, found a JSON %s", want, name, got))
	}
	return false
}

// members yields the keys of the next value, which should be an object. Name identifies it in a finding.
func (d *Decoder) members(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if d.expect(jsondoc.Object, name) {
			d.json.Members(yield)
		}
	}
}

// items yields the indexes of the next value, which should be an array. Name identifies it in a finding.
func (d *Decoder) items(name string) iter.Seq[int] {
	return func(yield func(int) bool) {
		if d.expect(jsondoc.Array, name) {
			d.json.Items(yield)
		}
	}
}

// readFlag reads any value, and reports whether it is true.
func (d *Decoder) readFlag() bool {
	return d.json.Raw() == "true"
}
