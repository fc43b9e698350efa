package request

import (
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// withLabel adds a label to a part's own metadata. Each is a JSON object, or empty.
func withLabel(own, label string) string {
	if label == "" {
		return own
	}

	ownObject, _ := jsondoc.Parse(own) // Empty metadata is nil.
	return merge(ownObject, jsondoc.MustParse(label)).String()
}

// merge joins two objects at every depth. Where they cannot be joined, the user's own value stays.
func merge(own, label *jsondoc.Value) *jsondoc.Value {
	if own == nil {
		return label
	}
	if own.Kind() != jsondoc.Object {
		return own
	}

	for key, value := range label.EachMember {
		own = own.With(key, merge(own.Get(key), value))
	}

	return own
}

// OwnMetadata returns a sent part's metadata without the labels that sending added, or nil if that is all it has.
// An answer's label names one question, so it must not be sent again.
func OwnMetadata(part protocol.Part) *jsondoc.Value {
	own, _ := jsondoc.Parse(part.Metadata)

	if part.MediaType != "" && own.Get("mimeType").Str() == part.MediaType {
		own = own.With("mimeType", nil)
	}

	if tag := own.Get(card.StructuredInput); tag.Get("type").Str() == "structured_input" {
		rest := tag.With("type", nil).With("id", nil).With("answered_by", nil)
		own = own.With(card.StructuredInput, nilIfEmpty(rest))
	}

	return nilIfEmpty(own)
}

func nilIfEmpty(object *jsondoc.Value) *jsondoc.Value {
	if object.Len() == 0 {
		return nil
	}

	return object
}
