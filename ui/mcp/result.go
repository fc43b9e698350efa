package mcp

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/frozen"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
)

const (
	// maxResultBytes bounds the JSON of every result. It is about 6,000 tokens, which clients pass on whole.
	maxResultBytes = 20_000
	// cutListBytes is the room that is left at first for saying what was cut.
	cutListBytes = 1000

	withCutPointer = `with the "pointer" of a cut and its "nextOffset" as "offset".`
)

// envelope is what any tool's result may have besides its own members.
type envelope struct {
	Error    *fault.Fault   `json:"error,omitempty"`
	Warnings []string       `json:"warnings,omitempty"`
	Page     *jsondoc.Value `json:"page,omitempty" jsonschema:"What is at the pointer, from the offset on"`
	Cut      []cut          `json:"cut,omitempty" jsonschema:"What was shortened to keep the result small"`
	More     string         `json:"more,omitempty" jsonschema:"How to read the rest"`
}

// page selects a part of a result.
type page struct {
	Pointer string `json:"pointer"`
	Offset  int    `json:"offset"`
}

// respond gives a result both as structured content and as its JSON, in which an agent's text can only be a string.
func (c *call) respond(t tool, result *jsondoc.Value, err error) *sdk.CallToolResult {
	c.mu.Lock()
	notes := envelope{Error: explain(cmp.Or(fault.From(err), c.recordedFault)), Warnings: c.warnings}
	c.mu.Unlock()

	whole := join(must(encode(notes)), result)
	shorten := func(f *fitter, budget int) *jsondoc.Value { return f.fit(whole, t.output, "", budget) }

	if c.page.Pointer != "" && result != nil {
		part, schema := find(whole, t.output, c.page.Pointer)
		if part == nil {
			missing := fault.New(fault.Usage, "The result has nothing at %s", human.Line(c.page.Pointer, 200))
			return c.respond(t, nil, missing.WithHint("It has /"+strings.Join(whole.Keys(), ", /")+"."))
		}

		shorten = func(f *fitter, budget int) *jsondoc.Value {
			return jsondoc.NewObject(jsondoc.Pair("page", f.fitFrom(part, schema, c.page, budget)))
		}
	}

	text := bound(shorten, c.readOn)

	return &sdk.CallToolResult{
		Content:           []sdk.Content{&sdk.TextContent{Text: text}},
		StructuredContent: json.RawMessage(text),
		IsError:           err != nil,
	}
}

// bound returns JSON of at most maxResultBytes, which lists all that was cut from it.
func bound(shorten func(f *fitter, budget int) *jsondoc.Value, readOn string) string {
	for budget := maxResultBytes - cutListBytes; ; budget = budget * 3 / 4 {
		var f fitter
		shown := shorten(&f, budget)
		if len(f.cuts) > 0 {
			shown = join(shown, must(encode(envelope{Cut: f.cuts, More: readOn})))
		}

		text := shown.String()
		if len(text) <= maxResultBytes || budget == 0 {
			return text
		}
	}
}

// find returns a part of a result with its schema, which is nil inside what an agent has shaped.
func find(whole *jsondoc.Value, schema *jsonschema.Schema, pointer string) (*jsondoc.Value, *jsonschema.Schema) {
	if !strings.HasPrefix(pointer, "/") {
		return nil, nil
	}

	for _, key := range jsondoc.SplitPointer(pointer) {
		if schema != nil {
			schema = cmp.Or(schema.Items, schema.Properties[key])
		}
	}

	return whole.At(pointer), schema
}

func encode[T any](record T) (*jsondoc.Value, error) {
	data, err := kv.Marshal(record)
	if err != nil {
		return nil, err
	}

	return jsondoc.Parse(strings.ToValidUTF8(frozen.String(data), "\ufffd"))
}

// join returns an object with the members of two, either of which may be nil.
func join(first, second *jsondoc.Value) *jsondoc.Value {
	var members []jsondoc.Member
	for _, object := range []*jsondoc.Value{first, second} {
		for key, value := range object.EachMember {
			members = append(members, jsondoc.Pair(key, value))
		}
	}

	return jsondoc.NewObject(members...)
}
