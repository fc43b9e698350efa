package protocol

import (
	"encoding/base64"
	"strings"

	"a2adesk/core/base/jsondoc"
)

// AppendJSON appends the event on one line as a 1.0 StreamResponse, whatever version it came in.
func (ev *Event) AppendJSON(out []byte) []byte {
	if ev.verbatim != "" && strings.IndexByte(ev.verbatim, '\n') < 0 {
		return append(out, ev.verbatim...)
	}

	e := encoder{out: append(out, '{'), version: V10, partsKey: "parts"}
	if ev.Kind == MessageEvent {
		e.message("message", ev.Message)
	} else {
		e.taskEvent(ev)
	}

	e.close()
	return e.out
}

func (e *encoder) taskEvent(ev *Event) {
	switch ev.Kind {
	case TaskEvent:
		e.open("task")
		e.text("id", ev.TaskID)
	case StatusEvent:
		e.open("statusUpdate")
		e.text("taskId", ev.TaskID)
	default:
		e.open("artifactUpdate")
		e.text("taskId", ev.TaskID)
	}

	e.text("contextId", ev.ContextID)
	if ev.Kind == ArtifactEvent {
		e.artifact("artifact", &ev.Artifacts[0])
		e.flag("append", ev.Append)
		e.flag("lastChunk", ev.LastChunk)
	} else {
		e.open("status")
		e.text("state", protoNames[ev.Status.State])
		e.message("message", ev.Status.Message)
		e.text("timestamp", ev.Status.Timestamp)
		e.close()
		e.list("artifacts", len(ev.Artifacts), func(i int) { e.artifact("", &ev.Artifacts[i]) })
		e.list("history", len(ev.History), func(i int) { e.message("", &ev.History[i]) })
	}

	e.raw("metadata", ev.Metadata)
	e.close()
}

func (e *encoder) message(key string, m *Message) {
	if m == nil {
		return
	}

	e.open(key)
	e.tag("message")
	e.text("messageId", m.ID)
	role := "agent"
	if m.FromUser {
		role = "user"
	}
	if e.version == V10 || e.version == proto03 {
		role = "ROLE_" + strings.ToUpper(role)
	}

	e.text("role", role)
	e.text("taskId", m.TaskID)
	e.text("contextId", m.ContextID)
	e.list(e.partsKey, len(m.Parts), func(i int) { e.part(m.Parts[i]) })
	e.raw("metadata", m.Metadata)
	e.texts("extensions", m.Extensions)
	e.texts("referenceTaskIds", m.References)
	e.close()
}

func (e *encoder) artifact(key string, a *Artifact) {
	e.open(key)
	e.text("artifactId", a.ID)
	e.text("name", a.Name)
	e.text("description", a.Description)
	e.list("parts", len(a.Parts), func(i int) { e.part(a.Parts[i]) })
	e.raw("metadata", a.Metadata)
	e.texts("extensions", a.Extensions)
	e.close()
}

func (e *encoder) part(p Part) {
	e.open("")
	isFile := p.Kind == FilePart || p.Kind == LinkPart
	switch {
	case e.version == V10:
		e.content(p, "raw", "url")
		e.text("mediaType", p.MediaType)
		e.text("filename", p.Filename)
	case isFile:
		e.tag("file")
		e.open("file")
		if e.version == proto03 {
			e.content(p, "fileWithBytes", "fileWithUri")
		} else {
			e.content(p, "bytes", "uri")
		}

		e.text("mimeType", p.MediaType)
		e.text("name", p.Filename)
		e.close()
	default:
		e.tag(map[PartKind]string{TextPart: "text", DataPart: "data"}[p.Kind])
		if e.version == proto03 && p.Kind == DataPart {
			p.Content = `{"data":` + p.Content + `}`
		}

		e.content(p, "", "")
		if p.MediaType != "" { // 0.3 has no field for it.
			metadata, _ := jsondoc.Parse(p.Metadata)
			p.Metadata = metadata.With("mimeType", jsondoc.NewString(p.MediaType)).String()
		}
	}

	e.raw("metadata", p.Metadata)
	e.close()
}

func (e *encoder) content(p Part, bytesKey, linkKey string) {
	switch p.Kind {
	case TextPart:
		e.quoted("text", p.Content)
	case DataPart:
		e.raw("data", p.Content)
	case LinkPart:
		e.quoted(linkKey, p.Content)
	case FilePart:
		e.key(bytesKey)
		e.out = append(base64.StdEncoding.AppendEncode(append(e.out, '"'), []byte(p.Content)), '"')
	}
}
