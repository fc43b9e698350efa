package schematest

import (
	"fmt"
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

// Load loads a schema from its JSON, or fails the test.
func Load(t testing.TB, text string) *schema.Schema {
	t.Helper()

	loaded, err := schema.Load(jsondoc.MustParse(text))
	if err != nil {
		t.Fatalf("%.200s: %v", text, err)
	}
	return loaded
}

// Doubling returns a small schema of 40 levels. Each is the given subschema, with every NEXT
// replaced by a reference to the next level. Two NEXTs make the work double at every level.
func Doubling(level string) string {
	definitions := []string{`"d40":{"type":"string"}`}
	for i := range 40 {
		next := fmt.Sprintf(`{"$ref":"#/$defs/d%d"}`, i+1)
		definitions = append(definitions, fmt.Sprintf(`"d%d":%s`, i, strings.ReplaceAll(level, "NEXT", next)))
	}
	return `{"$ref":"#/$defs/d0","$defs":{` + strings.Join(definitions, ",") + `}}`
}
