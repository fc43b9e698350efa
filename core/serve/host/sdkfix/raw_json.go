package sdkfix

// The SDK copies tasks with gob, which fails on a type that is not registered.
//
// We register json.RawMessage, which our data parts use to keep the digits of numbers and the order of keys.

import (
	"encoding/gob"
	"encoding/json"
)

func init() {
	gob.Register(json.RawMessage{})
}
