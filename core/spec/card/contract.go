package card

import (
	"sync"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/schema"
)

// SchemaOrigin says where a skill's schema came from.
type SchemaOrigin string

// The origins of a schema.
const (
	Inline    SchemaOrigin = "inline"
	MediaType SchemaOrigin = "media type"
	Named     SchemaOrigin = "named"
	Inferred  SchemaOrigin = "inferred"
	Attached  SchemaOrigin = "attached"
)

// Contract is the schema of a skill's input or output, with how to label data that follows it.
type Contract struct {
	// Doc is JSON Schema. It is nil for a remote schema that is not available.
	Doc    *jsondoc.Value
	Origin SchemaOrigin
	// MediaType labels a data part, if the schema is tied to one.
	MediaType string
	// Remote is set if the card gives the schema by URL.
	Remote *Remote

	load func() (*schema.Schema, error)
}

// NewContract wraps a JSON Schema.
func NewContract(doc *jsondoc.Value, origin SchemaOrigin) *Contract {
	load := sync.OnceValues(func() (*schema.Schema, error) { return schema.Load(doc) })
	return &Contract{Doc: doc, Origin: origin, load: load}
}

// Schema loads the schema, once. It is nil, with no error, if there is none.
func (c *Contract) Schema() (*schema.Schema, error) {
	if c == nil || c.Doc == nil {
		return nil, nil
	}
	return c.load()
}

// Validate lists what is wrong with a value. It returns an error if the value could not be checked.
func (c *Contract) Validate(value *jsondoc.Value) ([]schema.Problem, error) {
	loaded, err := c.Schema()
	if loaded == nil {
		return nil, err
	}
	return loaded.Validate(value, nil)
}

// ValidateInput is Validate for a value that an agent is sent, which need not have the read-only fields.
func (c *Contract) ValidateInput(value *jsondoc.Value) ([]schema.Problem, error) {
	loaded, err := c.Schema()
	if loaded == nil {
		return nil, err
	}
	return loaded.ForInput().Validate(value, nil)
}

// IsEnforced reports whether data must follow the schema. It need not follow one that was inferred from examples.
func (c *Contract) IsEnforced() bool {
	return c != nil && c.Doc != nil && c.Origin != Inferred
}

// Part wraps data in the way that the schema's convention expects.
func (c *Contract) Part(data *jsondoc.Value) protocol.Part {
	part := protocol.Part{Kind: protocol.DataPart, Content: data.String()}
	if c != nil {
		part.MediaType = c.MediaType
	}
	return part
}
