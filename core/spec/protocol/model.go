// Package protocol is one model of A2A messages and events, with the encoding of each version.
// It does no I/O.
package protocol

import (
	"regexp"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
)

// Version is a wire dialect. 0.2 has the same frames as 0.3.
type Version string

// The dialects.
const (
	V01 Version = "0.1"
	V03 Version = "0.3"
	V10 Version = "1.0"
	// proto03 is 0.3 as its gRPC and REST bindings encode it.
	proto03 Version = "0.3 protobuf"
)

// DialectOf returns the dialect of a version such as "0.2.5" or "v1", or "" if it has none.
func DialectOf(version string) Version {
	version = strings.TrimPrefix(strings.TrimSpace(version), "v")
	major, rest, _ := strings.Cut(version, ".")
	minor, _, _ := strings.Cut(rest, ".")

	switch {
	case major == "1":
		return V10
	case major == "0" && minor == "1":
		return V01
	case major == "0" && minor != "":
		return V03
	default:
		return ""
	}
}

var laterVersion = regexp.MustCompile(`^v?(1\.\d+)`)

// WireVersion returns a version as A2A-Version states it: "1.1" for "1.1.2", and the dialect for any before 1.0.
func WireVersion(version string) string {
	if match := laterVersion.FindStringSubmatch(strings.TrimSpace(version)); match != nil {
		return match[1]
	}

	return string(DialectOf(version))
}

// PartKind says what a part holds.
type PartKind uint8

// The kinds of part.
const (
	TextPart PartKind = iota
	DataPart
	FilePart
	LinkPart
)

// Part is one piece of a message or an artifact.
type Part struct {
	Kind PartKind
	// IsDataURI is set for a file that came inside a data: URI. It is encoded as one again.
	IsDataURI bool
	// Content is the text, the JSON as it was written, the file's bytes, or the URL.
	Content   string
	MediaType string
	Filename  string
	Metadata  string // JSON
}

// Message is one message from the user or the agent.
type Message struct {
	ID         string
	FromUser   bool
	TaskID     string
	ContextID  string
	Parts      []Part
	Metadata   string // JSON
	Extensions []string
	References []string
}

// Text joins the message's text parts. A nil message has none.
func (m *Message) Text() string {
	if m == nil {
		return ""
	}
	if len(m.Parts) == 1 && m.Parts[0].Kind == TextPart {
		return m.Parts[0].Content
	}

	var texts []string
	for _, part := range m.Parts {
		if part.Kind == TextPart {
			texts = append(texts, part.Content)
		}
	}

	return strings.Join(texts, "\n")
}

// Artifact is an output of a task.
type Artifact struct {
	ID          string
	Name        string
	Description string
	Parts       []Part
	Metadata    string // JSON
	Extensions  []string
}

// Status is a task's state with what the agent says about it.
type Status struct {
	State     State
	Timestamp string
	Message   *Message
}

// EventKind says what a frame holds.
type EventKind uint8

// The kinds of event.
const (
	Unreadable EventKind = iota
	TaskEvent
	MessageEvent
	StatusEvent
	ArtifactEvent
	ErrorEvent
)

// Event is one decoded frame. Which fields are set depends on Kind.
type Event struct {
	Kind      EventKind
	TaskID    string
	ContextID string
	Status    Status
	Message   *Message
	Artifacts []Artifact // A task's artifacts, or the one that an update carries.
	History   []Message
	Append    bool
	LastChunk bool
	// Final is the flag by which a status update before 1.0 says that it ends the stream.
	Final    bool
	Metadata string // JSON
	Fault    *fault.Fault
	Findings []finding.Finding
	// ResultDue is set for a site agent's task that is complete, but whose result has yet to be fetched.
	ResultDue bool

	verbatim string // The result as it came, when it already has the 1.0 shape.
}

// ReplaceParts replaces the parts and the append flag of an artifact update.
func (ev *Event) ReplaceParts(parts []Part, appended bool) {
	artifact := ev.Artifacts[0]
	artifact.Parts = parts

	ev.Artifacts = []Artifact{artifact}
	ev.Append = appended
	ev.verbatim = ""
}
