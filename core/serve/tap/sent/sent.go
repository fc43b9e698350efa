// Package sent reads what a caller has sent: its message, the skill that this is for, and what it says.
package sent

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// Request is a message with what went beside it.
type Request struct {
	protocol.Message
	// RequestMetadata is a JSON object, or empty.
	RequestMetadata string
	// Constraints is JSON, and only a site agent has it.
	Constraints string
	// ReturnsImmediately is set if the caller does not wait for the task.
	ReturnsImmediately bool
	// OwnTaskID is the task's id in 0.1, where the caller chooses it. The message's TaskID is then empty.
	OwnTaskID string
}

// Read reads the body of a call that sends a message. It returns nil if there is no message in it.
func Read(target client.Target, body string) *Request {
	message := target.Decoder().DecodeRequest(body)
	if message == nil {
		return nil
	}

	request := &Request{Message: *message}
	if target.Binding == card.Site {
		request.readSite(body)
		return request
	}

	var reader jsondoc.Reader
	reader.Reset(body)
	request.readParams(&reader, target.Framing() != protocol.Enveloped, target.Dialect())

	if reader.Finish() != nil {
		return nil
	}
	return request
}

// readParams reads the members beside the message. In an envelope, they are those of its params.
func (r *Request) readParams(reader *jsondoc.Reader, isParams bool, version protocol.Version) {
	if reader.Peek() != jsondoc.Object {
		reader.Raw()
		return
	}

	for key := range reader.Members {
		switch {
		case !isParams && key == "params":
			r.readParams(reader, true, version)
		case !isParams:
			reader.Raw()
		case key == "metadata" && reader.Peek() == jsondoc.Object:
			r.RequestMetadata = reader.Raw()
		case key == "configuration":
			r.ReturnsImmediately = returnsImmediately(reader.Value())
		case key == "id" && version == protocol.V01:
			r.OwnTaskID = reader.Text()
		case key == "sessionId" && version == protocol.V01:
			r.ContextID = reader.Text()
		default:
			reader.Raw()
		}
	}
}

func returnsImmediately(configuration *jsondoc.Value) bool {
	flag := cmp.Or(configuration.Get("returnImmediately"), configuration.Get("return_immediately"))
	return flag.IsTrue() || configuration.Get("blocking").IsFalse()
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
func (r *Request) DataParts() []protocol.Part {
	isOther := func(part protocol.Part) bool { return part.Kind != protocol.DataPart }
	if !slices.ContainsFunc(r.Parts, func(part protocol.Part) bool { return !isOther(part) }) {
		return nil
	}

	return slices.DeleteFunc(slices.Clone(r.Parts), isOther)
}

// namedSkill returns the id that the message's metadata, or else the request's, gives for the skill.
func (r *Request) namedSkill() string {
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
