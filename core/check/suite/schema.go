package suite

import (
	"slices"
	"sync"

	"a2adesk/core/base/yamldoc"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/schema"
)

// Schema describes the keys of a suite's YAML, for an editor to suggest.
var Schema = sync.OnceValue(func() *schema.Schema {
	endStates := slices.DeleteFunc(slices.Clone(protocol.States), func(state protocol.State) bool {
		return !state.IsTerminal() && !state.IsWaiting()
	})

	loaded, _ := schema.Load(yamldoc.SchemaOf[Suite](yamldoc.Choices{ // A generated schema always loads.
		"state":    yamldoc.Texts(endStates),
		"delivery": yamldoc.Texts(allowedDeliveries),
	}))
	return loaded
})
