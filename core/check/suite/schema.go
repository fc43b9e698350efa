package suite

import (
	"slices"
	"sync"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/schema"
)

// Schema describes the keys of a suite's YAML, for the window's editor to suggest.
var Schema = sync.OnceValue(func() *schema.Schema {
	loaded, _ := schema.Load(describeKeys()) // A generated schema always loads.
	return loaded
})

// PublishedSchema returns the JSON Schema with which any editor can validate a suite.
func PublishedSchema() *jsondoc.Value { return yamldoc.Publish("An A2A Desk suite", describeKeys()) }

func describeKeys() *jsondoc.Value {
	endStates := slices.DeleteFunc(slices.Clone(protocol.States), func(state protocol.State) bool {
		return !state.IsTerminal() && !state.IsWaiting()
	})

	return yamldoc.SchemaOf[Suite](yamldoc.Choices{
		"state":    yamldoc.Texts(endStates),
		"delivery": yamldoc.Texts(allowedDeliveries),
	})
}
