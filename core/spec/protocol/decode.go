package protocol

import (
	"fmt"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

var (
	ruleNotJSON   = finding.Rule{ID: "frame-not-json", Severity: finding.Error, Fix: "Send one JSON-RPC response in each frame."}
	ruleUnknown   = finding.Rule{ID: "frame-unknown-kind", Severity: finding.Error, Fix: "Send a task, a message, a status update or an artifact update."}
	ruleType      = finding.Rule{ID: "frame-wrong-type", Severity: finding.Error}
	ruleState     = finding.Rule{ID: "frame-unknown-state", Severity: finding.Error, Fix: "Use one of the specification's task states."}
	ruleTimestamp = finding.Rule{ID: "frame-timestamp", Severity: finding.Warning, Fix: "Write it like 2027-01-02T10:00:00.000Z (§5.6.1)."}
	rulePart      = finding.Rule{ID: "frame-bad-part", Severity: finding.Error}
	ruleTwice     = finding.Rule{ID: "file-encoded-twice", Severity: finding.Warning, Fix: "Put the file's own bytes in file_with_bytes. The raw frame has what was sent."}
	ruleEnvelope  = finding.Rule{ID: "frame-no-envelope", Severity: finding.Error, Fix: "Send the event as the result of a JSON-RPC response."}
)

// Framing is what a binding's frames look like, as far as their shape does not tell.
type Framing uint8

// The framings.
const (
	// Enveloped frames are JSON-RPC responses.
	Enveloped Framing = iota
	// Bare frames are events with nothing around them.
	Bare
	// Bare03 frames also wrap data twice, which cannot be told from data that has a member "data".
	Bare03
	SiteReplies
)

// Decoder decodes frames of any version by their shape, each alone and in one pass.
// Reusing one saves its buffers. It is not safe for concurrent use.
type Decoder struct {
	Framing Framing

	json     jsondoc.Reader
	findings []finding.Finding
	// legacy records that the frame departs from the 1.0 shape, so that it cannot be passed on as it is.
	legacy bool
	// unwraps is set while the frame is one that wraps data twice.
	unwraps bool
}

// Decode reads a frame of an operation's answer. One that makes no sense gives an Unreadable event with a finding.
func (d *Decoder) Decode(operation Operation, frame string) Event {
	if d.Framing == SiteReplies {
		return d.site(operation, frame)
	}

	d.reset(frame)
	d.unwraps = d.unwraps && operation != Webhook // Webhooks are JSON, whatever the binding.
	var event Event
	if d.json.Peek() == jsondoc.Object {
		d.frame(&event, d.Framing == Enveloped && operation != Webhook)
	} else {
		d.json.Raw()
	}

	if err := d.json.Finish(); err != nil {
		return notJSON(frame, err)
	}

	// A bare error reads as a flawed event, since it has a message or a status too.
	if event.TaskID == "" && (event.Kind == Unreadable || len(d.findings) > 0) {
		if doc, _ := jsondoc.Parse(frame); errorIn(doc) != nil {
			return Event{Kind: ErrorEvent, Fault: errorIn(doc)}
		}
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

func notJSON(frame string, err error) Event {
	return Event{Findings: []finding.Finding{ruleNotJSON.At("", fmt.Sprintf("The frame is not JSON (%v): %s", err, human.Line(frame, 120)))}}
}

// DecodeSent reads the message out of one of our own requests. It is nil if there is none.
func (d *Decoder) DecodeSent(request string) *Message {
	if d.Framing == SiteReplies {
		return siteMessage(request)
	}

	d.reset(request)
	var b body
	for key := range d.object("") {
		if key == "params" {
			d.body(&b)
		} else {
			d.member(&b, key)
		}
	}

	return b.Message
}

func (d *Decoder) reset(text string) {
	d.json.Reset(text)
	d.findings = nil
	d.legacy = false
	d.unwraps = d.Framing == Bare03
}

// frame reads an event with or without a JSON-RPC envelope.
func (d *Decoder) frame(event *Event, wantsEnvelope bool) {
	var b body
	var why *fault.Fault
	result := ""
	for key := range d.json.Members {
		switch {
		case key == "result" && d.json.Peek() == jsondoc.Object:
			start := d.json.Mark()
			b = body{}
			d.body(&b)
			result = d.json.Since(start)
		case key == "error" && d.json.Peek() != jsondoc.Null:
			why = readError(d.json.Value())
		case result != "" || key == "jsonrpc":
			d.json.Raw()
		default:
			d.member(&b, key)
		}
	}

	if why != nil {
		*event = Event{Kind: ErrorEvent, Fault: why}
		d.findings = nil
		return
	}

	*event = b.event()
	if result == "" {
		result = d.json.Since(0)
		if wantsEnvelope && event.Kind != Unreadable {
			d.report(ruleEnvelope, "", "The event is not inside a JSON-RPC response")
		}
	}

	event.verbatim = result
	d.legacy = d.legacy || b.Kind == Unreadable || d.unwraps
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

	d.json.Raw()
	if got > jsondoc.Null {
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
