package team

import (
	"sync"

	"a2adesk/core/base/yamldoc"
	"a2adesk/core/spec/schema"
)

// Schema describes the keys of a team's YAML, for an editor to suggest.
var Schema = sync.OnceValue(func() *schema.Schema {
	doc := yamldoc.SchemaOf[Team](yamldoc.Choices{"delivery": yamldoc.Texts(Deliveries)})
	loaded, _ := schema.Load(doc) // A generated schema always loads.
	return loaded
})
