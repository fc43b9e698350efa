// Package sent reads what a caller has sent: its message, and the skill that this is for.
package sent

import (
	"cmp"
	"strings"
	"sync"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// Request is a message with what went beside it.
type Request struct {
	protocol.Message
	// Role is the message's, as it was written.
	Role string
	// Findings are the flaws that the decoder met in the message.
	Findings []finding.Finding

	// RequestMetadata is a JSON object, or empty.
	RequestMetadata string
	// Constraints is JSON, and only a site agent has it.
	Constraints string
	// ReturnsImmediately is set if the caller does not wait for the task.
	ReturnsImmediately bool
	HasWebhook         bool
	// OwnTaskID is the task's id in 0.1, where the caller chooses it. The message's TaskID is then empty.
	OwnTaskID string
}

// buffers are kept between requests.
type buffers struct {
	decoder protocol.Decoder
	json    jsondoc.Reader
}

var bufferPool = sync.Pool{New: func() any { return new(buffers) }}

// Read reads the body of a call that sends a message. It returns nil if that is not JSON, or has no message.
func Read(target client.Target, body string) *Request {
	r := bufferPool.Get().(*buffers)
	defer bufferPool.Put(r)

	r.decoder.Framing = target.Framing()
	message := r.decoder.DecodeRequest(body)
	if message == nil {
		return nil
	}

	request := &Request{Message: *message}
	if target.Binding == card.Site {
		request.readSite(body)
		return request
	}
	request.Findings = r.decoder.RequestFindings()

	r.json.Reset(body)
	if target.Framing() == protocol.Enveloped {
		within(&r.json, "params", func() { request.readParams(&r.json) })
	} else {
		request.readParams(&r.json)
	}

	if r.json.Finish() != nil {
		return nil
	}

	if target.Dialect() == protocol.V01 {
		request.TaskID = ""
	} else {
		request.OwnTaskID = ""
	}
	return request
}

// within reads the next value, and has read take the value of one of its members.
func within(reader *jsondoc.Reader, name string, read func()) {
	if reader.Peek() != jsondoc.Object {
		reader.Raw()
		return
	}

	for key := range reader.Members {
		if key == name {
			read()
		} else {
			reader.Raw()
		}
	}
}

// readParams reads what the decoder leaves out.
func (r *Request) readParams(reader *jsondoc.Reader) {
	if reader.Peek() != jsondoc.Object {
		reader.Raw()
		return
	}

	for key := range reader.Members {
		switch {
		case key == "message":
			within(reader, "role", func() { r.Role = reader.Text() })
		case key == "metadata" && reader.Peek() == jsondoc.Object:
			r.RequestMetadata = reader.Raw()
		case key == "configuration":
			r.readConfiguration(reader.Value())
		case key == "id":
			r.OwnTaskID = reader.Text()
		case key == "sessionId":
			r.ContextID = reader.Text()
		default:
			reader.Raw()
		}
	}
}

func (r *Request) readConfiguration(configuration *jsondoc.Value) {
	for key, value := range configuration.EachMember {
		switch jsondoc.CamelCase(key) {
		case "returnImmediately":
			r.ReturnsImmediately = value.IsTrue()
		case "blocking":
			r.ReturnsImmediately = value.IsFalse()
		case "taskPushNotificationConfig", "pushNotificationConfig", "pushNotification":
			r.HasWebhook = value.Len() > 0
		}
	}
}

// readSite reads a site agent's task as protocol.SiteBody writes it.
func (r *Request) readSite(body string) {
	task, _ := jsondoc.Parse(body) // The message then holds the body as text.

	r.Constraints = task.Get("constraints").String()

	metadata := task.Get("metadata")
	if capability := task.Get("capability"); capability != nil {
		metadata = metadata.With("skillId", capability)
	}
	r.Metadata = metadata.String()
}

// DataParts returns the parts that hold data.
func (r *Request) DataParts() (parts []protocol.Part) {
	for _, part := range r.Parts {
		if part.Kind == protocol.DataPart {
			parts = append(parts, part)
		}
	}

	return parts
}

// NamedSkill returns the id that the message's metadata, or else the request's, gives for the skill.
func (r *Request) NamedSkill() string {
	for _, text := range []string{r.Metadata, r.RequestMetadata} {
		if !strings.Contains(text, "skill") {
			continue
		}

		metadata, _ := jsondoc.Parse(text)
		if id := cmp.Or(metadata.Get("skillId").Str(), metadata.Get("skill_id").Str()); id != "" {
			return id
		}
	}

	return ""
}
