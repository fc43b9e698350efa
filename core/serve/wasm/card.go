package wasm

import (
	"fmt"
	"path/filepath"
	"strings"

	"a2adesk/core/base/jsondoc"
)

const defaultCardFormat = `{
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

// defaultCard makes a card for a module that has none.
func defaultCard(path string) *jsondoc.Value {
	file := strings.ToValidUTF8(filepath.Base(path), "\uFFFD")
	description := "Runs the WebAssembly module " + file + " in a sandbox."

	name := strings.TrimSpace(strings.TrimSuffix(file, filepath.Ext(file)))
	if name == "" {
		name = "WASM agent"
	}

	text := fmt.Sprintf(defaultCardFormat, jsondoc.NewString(name), jsondoc.NewString(description))
	return jsondoc.MustParse(text)
}
