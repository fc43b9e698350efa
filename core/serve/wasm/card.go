package wasm

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"a2adesk/core/base/jsondoc"
)

const plainCard = `{
  "name": %s,
  "description": %s,
  "version": "1.0.0",
  "capabilities": {"streaming": true},
  "defaultInputModes": ["text/plain", "application/json", "*/*"],
  "defaultOutputModes": ["text/plain", "application/json", "*/*"],
  "skills": [{
    "id": "run", "name": "Run", "description": "Gives the message to the module, and returns what it prints.",
    "tags": ["wasm"], "examples": ["Hello"]
  }]
}`

// cardFor makes the card of a module that has none.
func cardFor(path string) *jsondoc.Value {
	file := strings.ToValidUTF8(filepath.Base(path), "\uFFFD")
	name := cmp.Or(strings.TrimSpace(strings.TrimSuffix(file, filepath.Ext(file))), "WASM agent")
	return jsondoc.MustParse(fmt.Sprintf(plainCard, jsondoc.NewString(name), jsondoc.NewString("Runs the WebAssembly module "+file+" in a sandbox.")))
}
