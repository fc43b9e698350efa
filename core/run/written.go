package run

import (
	"slices"

	"a2adesk/core/base/secret"
	"a2adesk/core/base/variable"
	"a2adesk/core/spec/protocol"
)

// Written is how a message was written, where its frame does not show that. Setups store its fields by name.
type Written struct {
	MessageID string `json:"messageId"`
	// IsFirst is set for the message that started the run.
	IsFirst bool `json:"first,omitempty"`
	// IsTemplate is set if variables were put in. Otherwise this has only an answer's own request metadata.
	IsTemplate bool `json:"template,omitempty"`
	// Parts has only those that differ from what was sent.
	Parts           []WrittenPart `json:"parts,omitempty"`
	Metadata        string        `json:"metadata,omitempty"`
	RequestMetadata string        `json:"requestMetadata,omitempty"`
	Constraints     string        `json:"constraints,omitempty"`
	Extensions      []string      `json:"extensions,omitempty"`
	References      []string      `json:"references,omitempty"`
}

// WrittenPart is a part before its variables were put in. A file has no content here.
type WrittenPart struct {
	Index    int    `json:"index"`
	IsData   bool   `json:"data,omitempty"`
	Content  string `json:"content,omitempty"`
	Metadata string `json:"metadata,omitempty"`
}

// WrittenMessage is a message with what went beside it.
type WrittenMessage struct {
	Message         protocol.Message
	RequestMetadata string
	Constraints     string
	// IsTemplate is set if each {{name}} in it is a variable. Otherwise they are plain text.
	IsTemplate bool
}

// AsWritten returns one of the run's messages with the {{name}}s that it was written with. Those parts are masked.
func (r *Run) AsWritten(message *protocol.Message) WrittenMessage {
	mask := r.Mask()

	r.mu.Lock()
	defer r.mu.Unlock()

	for _, w := range r.written {
		// The original has no id, nor has a message to a site agent.
		if w.MessageID == message.ID || (message.ID == "" && w.IsFirst) {
			return w.masked(mask).applyTo(*message, &r.Setup)
		}
	}

	asSent := Written{RequestMetadata: mask.Data(r.Setup.RequestMetadata)}
	return asSent.applyTo(*message, &r.Setup)
}

// LastAsWritten is AsWritten for what LastMessage returns. If this process sent that, it has its true values.
func (r *Run) LastAsWritten(last *protocol.Message) WrittenMessage {
	r.mu.Lock()
	written := r.lastSent.Written
	r.mu.Unlock()

	if written == nil {
		return r.AsWritten(last)
	}

	return written.applyTo(*last, &r.Setup)
}

func (w Written) applyTo(message protocol.Message, setup *Setup) WrittenMessage {
	written := WrittenMessage{Message: message, RequestMetadata: w.RequestMetadata, IsTemplate: w.IsTemplate}
	if !w.IsTemplate {
		written.Constraints = setup.Options.Constraints
		return written
	}

	message.Metadata = w.Metadata
	message.Extensions = w.Extensions
	message.References = w.References
	message.Parts = slices.Clone(message.Parts)

	for _, own := range w.Parts {
		if own.Index < 0 || own.Index >= len(message.Parts) { // An imported file can say anything.
			continue
		}

		part := &message.Parts[own.Index]
		part.Metadata = own.Metadata
		if part.Kind != protocol.FilePart && own.IsData == (part.Kind == protocol.DataPart) {
			part.Content = own.Content
		}
	}

	written.Message = message
	written.Constraints = w.Constraints

	return written
}

// AsTemplate returns the message for a place where variables are on, with any braces that were plain text escaped.
func (w WrittenMessage) AsTemplate() WrittenMessage {
	if w.IsTemplate {
		return w
	}

	m := &w.Message
	m.Metadata = variable.EscapeJSON(m.Metadata)
	m.Extensions = mapTexts(m.Extensions, variable.Escape)
	m.References = mapTexts(m.References, variable.Escape)
	m.Parts = slices.Clone(m.Parts)

	for i := range m.Parts {
		part := &m.Parts[i]
		part.Metadata = variable.EscapeJSON(part.Metadata)

		switch part.Kind {
		case protocol.DataPart:
			part.Content = variable.EscapeJSON(part.Content)
		case protocol.TextPart, protocol.LinkPart:
			part.Content = variable.Escape(part.Content)
		default: // A file's bytes are never expanded.
		}
	}

	w.RequestMetadata = variable.EscapeJSON(w.RequestMetadata)
	w.Constraints = variable.EscapeJSON(w.Constraints)
	w.IsTemplate = true

	return w
}

// noteWritten keeps how a message was written, and has it stored with the message's entry.
func (r *Run) noteWritten(out Outgoing, isFirst bool) {
	written := Written{RequestMetadata: out.RequestMetadata}
	if out.Written != nil {
		written = *out.Written
	} else if out.RequestMetadata == r.Setup.RequestMetadata {
		return
	}

	written.MessageID = out.Message.ID
	written.IsFirst = isFirst
	written = written.masked(r.Mask())

	r.recordMu.Lock()
	defer r.recordMu.Unlock()

	r.setupChanged = true

	r.mu.Lock()
	defer r.mu.Unlock()

	r.written = append(r.written, written)
}

// maskedWritten masks the notes again, because sending a message can show what is secret in it.
func (r *Run) maskedWritten(mask secret.Mask) []Written {
	r.mu.Lock()
	defer r.mu.Unlock()

	for i, written := range r.written {
		r.written[i] = written.masked(mask)
	}

	return slices.Clone(r.written)
}

func (w Written) masked(mask secret.Mask) Written {
	w.Metadata = mask.Data(w.Metadata)
	w.RequestMetadata = mask.Data(w.RequestMetadata)
	w.Constraints = mask.Data(w.Constraints)
	w.Extensions = mapTexts(w.Extensions, mask.Text)
	w.References = mapTexts(w.References, mask.Text)
	w.Parts = slices.Clone(w.Parts)

	for i := range w.Parts {
		part := &w.Parts[i]
		part.Metadata = mask.Data(part.Metadata)

		if part.IsData {
			part.Content = mask.Data(part.Content)
		} else {
			part.Content = mask.Text(part.Content)
		}
	}

	return w
}

func mapTexts(texts []string, change func(string) string) []string {
	texts = slices.Clone(texts)
	for i, text := range texts {
		texts[i] = change(text)
	}

	return texts
}
