package workspace

import (
	_ "embed"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/yamldoc"
)

//go:embed schema.yaml
var schemaFile string

// PublishedSchema returns the JSON Schema with which any editor can validate a2adesk.yaml.
func PublishedSchema() *jsondoc.Value {
	keys, _ := yamldoc.Tree(schemaFile) // Its test reads it.
	return yamldoc.Publish("An A2A Desk workspace", keys)
}
