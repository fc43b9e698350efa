package workspace

import (
	_ "embed"
	"sync"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/spec/schema"
)

//go:embed schema.yaml
var schemaFile string

// PublishedSchema returns the JSON Schema with which any editor can validate a2adesk.yaml.
func PublishedSchema() *jsondoc.Value {
	keys, _ := yamldoc.Tree(schemaFile) // Its test reads it.
	return yamldoc.Publish("An A2A Desk workspace", keys)
}

// Schema describes a2adesk.yaml, for an editor's suggestions.
var Schema = sync.OnceValue(func() *schema.Schema {
	loaded, _ := schema.Load(PublishedSchema()) // Its test loads it.
	return loaded
})
