package protocol

import (
	"cmp"
	"strconv"
	"strings"

	"a2adesk/core/base/frozen"
	"a2adesk/core/base/jsondoc"
)

// JSON returns the event on one line as a 1.0 StreamResponse, whatever version it came in.
func (ev *Event) JSON() string {
	if ev.isVerbatim() {
		return ev.verbatim
	}
	return frozen.String(ev.AppendJSON(nil))
}

func (ev *Event) isVerbatim() bool {
	return ev.verbatim != "" && strings.IndexByte(ev.verbatim, '\n') < 0
}

// AppendJSON appends what JSON returns.
func (ev *Event) AppendJSON(out []byte) []byte {
	if ev.isVerbatim() {
		return append(out, ev.verbatim...)
	}

	e := encoder{out: append(out, '{'), version: V10, partsKey: "parts"}
	wrapper, _ := namesOf(ev.Kind)
	e.writeEvent(wrapper, ev)
	e.endObject()

	return e.out
}

// namesOf returns an event's wrapper in protobuf's mapping, and its kind in 0.3.
func namesOf(kind EventKind) (wrapper, legacyKind string) {
	switch kind {
	case TaskEvent:
		return "task", "task"
	case MessageEvent:
		return "message", "message"
	case StatusEvent:
		return "statusUpdate", "status-update"
	default:
		return "artifactUpdate", "artifact-update"
	}
}

// writeEvent writes an event without a wrapper of its own.
func (e *encoder) writeEvent(key string, ev *Event) {
	if ev.Kind == MessageEvent {
		e.writeMessage(key, ev.Message)
		return
	}

	e.beginObject(key)
	if e.version == V03 {
		_, kind := namesOf(ev.Kind)
		e.writeKind(kind)
	}

	if ev.Kind == TaskEvent {
		e.writeString("id", ev.TaskID)
	} else {
		e.writeString("taskId", ev.TaskID)
	}

	if e.version == V01 {
		e.writeString("sessionId", ev.ContextID)
	} else {
		e.writeString("contextId", ev.ContextID)
	}

	if ev.Kind != ArtifactEvent {
		e.writeStatus(ev.Status)
		e.writeArray("artifacts", len(ev.Artifacts), func(i int) { e.writeArtifact("", &ev.Artifacts[i]) })
		e.writeArray("history", len(ev.History), func(i int) { e.writeMessage("", &ev.History[i]) })
	} else {
		e.writeArtifact("artifact", &ev.Artifacts[0])
		e.writeFlag("append", ev.Append)
		e.writeFlag("lastChunk", ev.LastChunk)
	}

	if ev.Kind == StatusEvent && e.version != V10 {
		e.writeRaw("final", strconv.FormatBool(ev.Final || ev.Status.State.IsSettled()))
	}

	e.writeRaw("metadata", ev.Metadata)
	e.endObject()
}

func (e *encoder) writeStatus(status Status) {
	e.beginObject("status")
	e.writeString("state", e.stateName(status.State))
	e.writeMessage("message", status.Message)
	e.writeString("timestamp", status.Timestamp)
	e.endObject()
}

func (e *encoder) stateName(state State) string {
	switch {
	case e.version == V03 || e.version == V01:
		return string(state)
	case e.version == proto03 && state == Canceled:
		return statePrefix + "CANCELLED"
	default:
		return protoNames[state]
	}
}

func (e *encoder) writeMessage(key string, m *Message) {
	if m == nil {
		return
	}

	role := "agent"
	if m.FromUser {
		role = "user"
	}
	if e.version == V10 || e.version == proto03 {
		role = "ROLE_" + strings.ToUpper(role)
	}

	e.beginObject(key)
	e.writeKind("message")
	e.writeString("messageId", m.ID)
	e.writeString("role", role)
	e.writeString("taskId", m.TaskID)
	e.writeString("contextId", m.ContextID)
	e.writeArray(e.partsKey, len(m.Parts), func(i int) { e.writePart(m.Parts[i]) })
	e.writeRaw("metadata", m.Metadata)
	e.writeStrings("extensions", m.Extensions)
	e.writeStrings("referenceTaskIds", m.References)
	e.endObject()
}

func (e *encoder) writeArtifact(key string, a *Artifact) {
	e.beginObject(key)
	e.writeString("artifactId", a.ID)
	e.writeString("name", a.Name)
	e.writeString("description", a.Description)
	e.writeArray("parts", len(a.Parts), func(i int) { e.writePart(a.Parts[i]) })
	e.writeRaw("metadata", a.Metadata)
	e.writeStrings("extensions", a.Extensions)
	e.endObject()
}

func (e *encoder) writePart(p Part) {
	if p.IsDataURI {
		p.Kind = LinkPart
		p.Content = p.dataURI()
	}

	e.beginObject("")
	switch {
	case e.version == V10:
		e.writeContent(p, "raw", "url")
		e.writeString("mediaType", p.MediaType)
		e.writeString("filename", p.Filename)
		e.writeRaw("metadata", p.Metadata)
	case p.Kind == FilePart || p.Kind == LinkPart:
		e.writeLegacyFile(p)
	default:
		e.writeLegacyTextOrData(p)
	}
	e.endObject()
}

// writeLegacyFile writes the members of a file or link part before 1.0.
func (e *encoder) writeLegacyFile(p Part) {
	e.writeKind("file")

	e.beginObject("file")
	if e.version == proto03 {
		e.writeContent(p, "fileWithBytes", "fileWithUri")
	} else {
		e.writeContent(p, "bytes", "uri")
	}
	e.writeString("mimeType", p.MediaType)
	e.writeString("name", p.Filename)
	e.endObject()

	e.writeRaw("metadata", p.Metadata)
}

// writeLegacyTextOrData writes the members of a text or data part before 1.0.
func (e *encoder) writeLegacyTextOrData(p Part) {
	switch p.Kind {
	case TextPart:
		e.writeKind("text")
		e.writeRequiredString("text", p.Content)
	case DataPart:
		e.writeKind("data")
		if e.version == proto03 {
			e.beginObject("data")
			e.writeRaw("data", p.Content)
			e.endObject()
		} else {
			e.writeRaw("data", p.Content)
		}
	}

	if p.MediaType != "" { // 0.3 has no field for it.
		metadata, _ := jsondoc.Parse(p.Metadata)
		mediaType := cmp.Or(metadata.Get("mimeType"), jsondoc.NewString(p.MediaType))
		p.Metadata = metadata.With("mimeType", mediaType).String()
	}
	e.writeRaw("metadata", p.Metadata)
}

func (e *encoder) writeContent(p Part, bytesKey, urlKey string) {
	switch p.Kind {
	case TextPart:
		e.writeRequiredString("text", p.Content)
	case DataPart:
		e.writeRaw("data", p.Content)
	case LinkPart:
		e.writeRequiredString(urlKey, p.Content)
	case FilePart:
		e.writeBase64(bytesKey, p.Content)
	}
}
