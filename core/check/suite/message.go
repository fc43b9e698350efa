package suite

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"a2adesk/core/base/yamldoc"
)

// Message is what is sent. Its parts go in the order of these fields. It is not checked against the skill's schema,
// since a case may be meant to break that.
type Message struct {
	Text string        `json:"text,omitempty" yaml:"text"`
	Data yamldoc.Value `json:"data,omitzero" yaml:"data"`
	// MediaType is the data's. It picks one of the skill's other input schemas.
	MediaType string `json:"mediaType,omitempty" yaml:"mediaType"`
	URLs      Texts  `json:"urls,omitempty" yaml:"urls"`
	// Files are paths from the suite's folder.
	Files Texts  `json:"files,omitempty" yaml:"files"`
	Parts []Part `json:"parts,omitempty" yaml:"parts"`
	// Approve is set for an answer that approves or rejects the tool calls that the task asks about.
	Approve *Flag `json:"approve,omitzero" yaml:"approve"`

	Metadata yamldoc.Data `json:"metadata,omitzero" yaml:"metadata"`
	// RequestMetadata goes beside the message. An answer that has none carries that of the message before it.
	RequestMetadata yamldoc.Data `json:"requestMetadata,omitzero" yaml:"requestMetadata"`
	PartMetadata    PartMetadata `json:"partMetadata,omitzero" yaml:"partMetadata"`
	Extensions      Texts        `json:"extensions,omitempty" yaml:"extensions"`
	// References are the ids of related tasks.
	References Texts `json:"references,omitempty" yaml:"references"`

	// Unfinished is set for a draft that cannot be sent yet. If it is empty, nothing has been typed.
	Unfinished *Unfinished `json:"unfinished,omitzero" yaml:"unfinished"`
}

// PartMetadata has the metadata of a message's parts, under the keys of those parts.
type PartMetadata struct {
	Text yamldoc.Data   `json:"text,omitzero" yaml:"text"`
	Data yamldoc.Data   `json:"data,omitzero" yaml:"data"`
	URLs []yamldoc.Data `json:"urls,omitempty" yaml:"urls"`
}

// Part is a further part, which is sent as it is. It has one of a text, data, a URL and a file's path.
type Part struct {
	Text      string        `json:"text,omitempty" yaml:"text"`
	Data      yamldoc.Value `json:"data,omitzero" yaml:"data"`
	URL       string        `json:"url,omitempty" yaml:"url"`
	File      string        `json:"file,omitempty" yaml:"file"`
	MediaType string        `json:"mediaType,omitempty" yaml:"mediaType"`
	Metadata  yamldoc.Data  `json:"metadata,omitzero" yaml:"metadata"`

	Unfinished *UnfinishedPart `json:"unfinished,omitzero" yaml:"unfinished"`
}

// Unfinished holds what was typed for a message and could not be understood.
type Unfinished struct {
	Data string `json:"data,omitempty" yaml:"data"`
	// Fields has the text of a form's fields, by their pointers.
	Fields          map[string]string `json:"fields,omitempty" yaml:"fields"`
	Metadata        string            `json:"metadata,omitempty" yaml:"metadata"`
	PartMetadata    string            `json:"partMetadata,omitempty" yaml:"partMetadata"`
	RequestMetadata string            `json:"requestMetadata,omitempty" yaml:"requestMetadata"`
	Constraints     string            `json:"constraints,omitempty" yaml:"constraints"`
	HistoryLength   string            `json:"historyLength,omitempty" yaml:"historyLength"`
}

// UnfinishedPart is a further part as it was typed.
type UnfinishedPart struct {
	// Kind is text, data, url or file.
	Kind     string `json:"kind" yaml:"kind"`
	Value    string `json:"value,omitempty" yaml:"value"`
	Metadata string `json:"metadata,omitempty" yaml:"metadata"`
}

// HasParts reports whether the message has anything to send but a decision.
func (m Message) HasParts() bool {
	return m.Text != "" || m.Data.Value != nil || len(m.URLs)+len(m.Files)+len(m.Parts) > 0
}

// FurtherParts returns all the parts that follow the text and the data.
func (m Message) FurtherParts() []Part {
	var parts []Part
	for i, address := range m.URLs {
		part := Part{URL: address}
		if i < len(m.PartMetadata.URLs) {
			part.Metadata = m.PartMetadata.URLs[i]
		}
		parts = append(parts, part)
	}

	for _, file := range m.Files {
		parts = append(parts, Part{File: file})
	}

	return append(parts, m.Parts...)
}

// SetFurtherParts sets the parts that follow the text and the data, in their shortest form.
func (m *Message) SetFurtherParts(parts []Part) {
	m.URLs = nil
	m.Files = nil
	m.PartMetadata.URLs = nil

	for len(parts) > 0 && parts[0].URL != "" && parts[0] == (Part{URL: parts[0].URL}) {
		m.URLs = append(m.URLs, parts[0].URL)
		parts = parts[1:]
	}
	for len(parts) > 0 && parts[0].File != "" && parts[0] == (Part{File: parts[0].File}) {
		m.Files = append(m.Files, parts[0].File)
		parts = parts[1:]
	}

	m.Parts = append([]Part(nil), parts...)
}

// describeUnfinished says why the message cannot be sent yet. It returns "" if it can.
func (m Message) describeUnfinished() string {
	for i, part := range m.Parts {
		if part.Unfinished != nil {
			return fmt.Sprintf("item %d of its parts could not be understood", i+1)
		}
	}

	u := m.Unfinished
	switch {
	case u == nil:
		return ""
	case u.Data != "":
		return "its data is not valid JSON"
	case len(u.Fields) > 0:
		return "what was typed at " + strings.Join(slices.Sorted(maps.Keys(u.Fields)), ", ") + " could not be understood"
	case u.Metadata != "" || u.RequestMetadata != "" || u.Constraints != "":
		return "its metadata or its constraints are not a JSON object"
	case u.PartMetadata != "":
		return "its part's metadata is not a JSON object, or has no part"
	case u.HistoryLength != "":
		return "its history length is not a whole number"
	default:
		return "it has no message yet"
	}
}
