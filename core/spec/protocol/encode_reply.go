package protocol

import (
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/frozen"
	"a2adesk/core/base/jsondoc"
)

// ReplyForm says how an agent writes the frames of its responses on one interface.
type ReplyForm struct {
	Framing Framing
	Version Version
	IsGRPC  bool
}

// Frame writes an event as an agent would send it in response to an operation. An envelope's id is null.
// The error says why the form cannot carry the event as it is.
func (f ReplyForm) Frame(operation Operation, ev *Event) (string, error) {
	if err := f.checkCarries(operation, ev); err != nil {
		return "", err
	}

	e := encoder{version: f.Version, partsKey: "parts"}
	if f.Framing == Bare03 {
		e.version = proto03
		if !f.IsGRPC {
			e.partsKey = "content"
		}
	}

	key := ""
	if f.Framing == Enveloped {
		e.beginObject("")
		e.writeString("jsonrpc", "2.0")
		e.writeRaw("id", "null")
		key = "result"
	}

	mayBeAnyKind := operation.SendsMessage() || operation == Subscribe
	if mayBeAnyKind && (e.version == V10 || e.version == proto03) {
		wrapper, _ := namesOf(ev.Kind)

		e.beginObject(key)
		e.writeEvent(wrapper, ev)
		e.endObject()
	} else {
		e.writeEvent(key, ev)
	}

	if f.Framing == Enveloped {
		e.endObject()
	}
	return frozen.String(e.out), nil
}

func (f ReplyForm) checkCarries(operation Operation, ev *Event) error {
	switch {
	case ev.Kind == Unreadable || ev.Kind == ErrorEvent:
		return fault.New(fault.BadReply, "A frame holds no event")
	case f.Framing == SiteReplies:
		return fault.New(UnsupportedOperation, "A site agent's replies have no fixed form")
	case f.Version == V01 && (ev.Kind != TaskEvent || operation.IsStreaming()):
		return fault.New(UnsupportedOperation, "A2A 0.1 has no such event")
	case f.Version == V10:
		return nil
	}

	for _, part := range ev.allParts() {
		if part.Kind == DataPart && jsondoc.KindOf(part.Content) != jsondoc.Object {
			return fault.New(UnsupportedOperation, "Before 1.0, data must be an object")
		}
		if part.Kind == FilePart && f.Framing == Bare03 {
			return fault.New(FileBytesUnknown, "On this binding of A2A 0.3, the SDKs disagree on the form of a file")
		}
	}

	return nil
}

func (ev *Event) allParts() (parts []Part) {
	messages := slices.Clone(ev.History)
	for _, message := range []*Message{ev.Message, ev.Status.Message} {
		if message != nil {
			messages = append(messages, *message)
		}
	}

	for _, message := range messages {
		parts = append(parts, message.Parts...)
	}
	for _, artifact := range ev.Artifacts {
		parts = append(parts, artifact.Parts...)
	}

	return parts
}
