package agents

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"
	"unicode"

	"a2adesk/core/base/fault"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/protocol"
)

// Extras is what goes with a draft's main part, as it was typed.
type Extras struct {
	Attachments []Attachment `json:"attachments,omitempty"`
	// Metadata is the message's, and PartMetadata the main part's.
	Metadata        string `json:"metadata,omitempty"`
	PartMetadata    string `json:"partMetadata,omitempty"`
	RequestMetadata string `json:"requestMetadata,omitempty"`
	OutputModes     string `json:"outputModes,omitempty"`
	History         string `json:"history,omitempty"`
	Extensions      string `json:"extensions,omitempty"`
	References      string `json:"references,omitempty"`
	Constraints     string `json:"constraints,omitempty"`
	// Delivery is empty until the user picks one.
	Delivery run.Delivery `json:"delivery,omitempty"`
}

// Attachment is a further part: a text, some JSON, a file's path or a URL.
type Attachment struct {
	Kind     protocol.PartKind `json:"kind"`
	Value    string            `json:"value"`
	Metadata string            `json:"metadata,omitempty"`
	// MediaType is empty unless the part is from a suite or a run that gave one.
	MediaType string `json:"mediaType,omitempty"`
}

// IsBlank reports whether nothing has been typed into the attachment. Such a one is not sent.
func (a Attachment) IsBlank() bool { return strings.TrimSpace(a.Value+a.Metadata) == "" }

func (a Attachment) part() (protocol.Part, error) {
	part, err := a.content()
	if err != nil {
		return part, err
	}

	part.MediaType = cmp.Or(a.MediaType, part.MediaType)
	part.Metadata, err = request.ObjectText("An attached part's metadata", a.Metadata)
	return part, err
}

func (a Attachment) content() (protocol.Part, error) {
	switch a.Kind {
	case protocol.FilePart:
		return request.FilePart(a.Value, nil)
	case protocol.LinkPart:
		return request.LinkPart(a.Value)
	case protocol.DataPart:
		data, err := parseTyped(a.Value)
		if err != nil {
			return protocol.Part{}, fault.New(fault.Usage, "An attached data part is not valid JSON: %v", err)
		}
		return request.DataPart(data), nil
	default:
		return request.TextPart(a.Value), nil
	}
}

// AddTo parses the extras into a request, which has its main part already. It reads the attached files.
func (x Extras) AddTo(r *request.Request) error {
	for _, attachment := range x.Attachments {
		if attachment.IsBlank() {
			continue
		}

		part, err := attachment.part()
		if err != nil {
			return err
		}
		r.Attachments = append(r.Attachments, part)
	}

	r.Extensions = x.ExtensionURIs()
	r.References = x.ReferenceIDs()
	r.Options.OutputModes = x.OutputMediaTypes()

	var metadataErr, requestMetadataErr, constraintsErr, historyErr error
	r.Metadata, metadataErr = request.ObjectText("The message metadata", x.Metadata)
	r.RequestMetadata, requestMetadataErr = request.ObjectText("The request metadata", x.RequestMetadata)
	r.Options.Constraints, constraintsErr = request.ObjectText("The constraints box", x.Constraints)
	r.Options.HistoryLength, historyErr = request.HistoryLength(x.History)

	return errors.Join(x.addPartMetadata(r), metadataErr, requestMetadataErr, constraintsErr, historyErr)
}

func (x Extras) addPartMetadata(r *request.Request) error {
	metadata, err := request.ObjectText("The main part's metadata", x.PartMetadata)
	if err != nil || metadata == "" {
		return err
	}
	if len(r.Parts) == 0 {
		return fault.New(fault.Usage, "The main part has metadata, but no text").WithHint("Type some, or clear it.")
	}

	r.Parts[0].Metadata = metadata
	return nil
}

// FilePaths returns the absolute paths of the attached files, in order.
func (x Extras) FilePaths() []string {
	var paths []string
	for _, attachment := range x.Attachments {
		if attachment.Kind == protocol.FilePart && !attachment.IsBlank() {
			path, _ := filepath.Abs(attachment.Value) // It is empty if there is no current folder.
			paths = append(paths, path)
		}
	}

	return paths
}

// ExtensionURIs returns the extensions that are asked for.
func (x Extras) ExtensionURIs() []string { return splitList(x.Extensions) }

// ReferenceIDs returns the ids of the related tasks.
func (x Extras) ReferenceIDs() []string { return splitList(x.References) }

// OutputMediaTypes returns the output modes that are accepted.
func (x Extras) OutputMediaTypes() []string { return splitMediaTypes(x.OutputModes) }

// splitList splits at commas and white space. It returns nil if there are no items.
func splitList(text string) []string {
	items := strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
	if len(items) == 0 {
		return nil
	}

	return items
}

// splitMediaTypes is like splitList, but keeps the space before a media type's parameters.
func splitMediaTypes(text string) []string {
	var mediaTypes []string
	for item := range strings.SplitSeq(text, ",") {
		if strings.Contains(item, ";") {
			mediaTypes = append(mediaTypes, strings.TrimSpace(item))
		} else {
			mediaTypes = append(mediaTypes, splitList(item)...)
		}
	}

	return mediaTypes
}
