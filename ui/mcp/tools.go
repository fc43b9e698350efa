package mcp

import (
	"context"
	_ "embed"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/spec/card"
)

//go:embed tools.yaml
var definitionsFile string

// anyJSON describes a value that an agent has shaped, such as its data or a schema.
const anyJSON = "Any JSON"

// definitions is the content of tools.yaml.
type definitions struct {
	Instructions string         `json:"instructions"`
	Arguments    *jsondoc.Value `json:"arguments"`
	Tools        map[string]struct {
		Title       string               `json:"title"`
		Description string               `json:"description"`
		Arguments   []string             `json:"arguments"`
		Required    []string             `json:"required"`
		Annotations *sdk.ToolAnnotations `json:"annotations"`
	} `json:"tools"`
}

// readDefinitions is not done as the package loads, so that it costs the other commands nothing.
func readDefinitions() *definitions {
	var all definitions
	doc := must(yamldoc.Tree(definitionsFile))

	return must(&all, json.Unmarshal([]byte(doc.String()), &all))
}

// must is for what can fail only if the program itself is wrong.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}

	return value
}

// tool is one tool, without the types of its arguments and its result.
type tool struct {
	listed *sdk.Tool
	input  *card.Contract
	output *jsonschema.Schema
	// run may return a result as well as an error.
	run func(ctx context.Context, c *call, arguments *jsondoc.Value) (*jsondoc.Value, error)
}

// newTool does not use the SDK's typed tools, which round large numbers and reorder keys in both directions.
func newTool[In, Out any](all *definitions, name string, handle func(context.Context, *call, In) (*Out, error)) tool {
	defined := all.Tools[name]
	input := inputSchema(all.Arguments, defined.Arguments, defined.Required)

	output := schemaOf[Out]()
	maps.Copy(output.Properties, schemaOf[envelope]().Properties)

	run := func(ctx context.Context, c *call, arguments *jsondoc.Value) (*jsondoc.Value, error) {
		var in In
		if err := json.Unmarshal([]byte(arguments.String()), &in); err != nil {
			return nil, fault.New(fault.Usage, "The arguments cannot be read: %v", err)
		}

		out, err := handle(ctx, c, in)
		if out == nil {
			return nil, err
		}

		result, encodeErr := encode(out)
		if encodeErr != nil {
			return nil, encodeErr
		}

		return result, err
	}

	listed := &sdk.Tool{
		Name:         name,
		Title:        defined.Title,
		Description:  defined.Description,
		Annotations:  defined.Annotations,
		InputSchema:  input,
		OutputSchema: output,
	}

	return tool{listed: listed, input: card.NewContract(input, card.Inline), output: output, run: run}
}

func inputSchema(table *jsondoc.Value, names, required []string) *jsondoc.Value {
	var properties []jsondoc.Member
	for _, name := range names {
		properties = append(properties, jsondoc.Pair(name, table.Get(name)))
	}

	return jsondoc.NewObject(
		jsondoc.Pair("type", jsondoc.NewString("object")),
		jsondoc.Pair("properties", jsondoc.NewObject(properties...)),
		jsondoc.Pair("required", jsondoc.NewStrings(required...)),
		jsondoc.Pair("additionalProperties", jsondoc.NewBool(false)),
	)
}

func schemaOf[T any]() *jsonschema.Schema {
	types := map[reflect.Type]*jsonschema.Schema{reflect.TypeFor[jsondoc.Value](): {Title: anyJSON}}
	derived := must(jsonschema.For[T](&jsonschema.ForOptions{TypeSchemas: types}))
	loosen(derived)

	return derived
}

// loosen requires no member, since an error or a page has few of them. It also takes out the nulls that Go's slices
// and pointers allow, which no result has.
func loosen(s *jsonschema.Schema) {
	if s == nil {
		return
	}

	if s.Types != nil && s.Title != anyJSON {
		s.Type = s.Types[len(s.Types)-1]
	}
	s.Types = nil
	s.Required = nil
	s.AdditionalProperties = nil

	loosen(s.Items)
	for _, property := range s.Properties {
		loosen(property)
	}
}

// readArguments returns the arguments if they match the tool's schema.
func (t tool) readArguments(raw json.RawMessage) (*jsondoc.Value, error) {
	arguments := jsondoc.NewObject()
	if text := string(raw); text != "" && text != "null" {
		parsed, err := jsondoc.Parse(text)
		if err != nil {
			return nil, fault.New(fault.Usage, "The arguments cannot be read: %v", err)
		}
		arguments = parsed.MapChildren(forgive)
	}

	problems, err := t.input.Validate(arguments)
	if err != nil || len(problems) == 0 {
		return arguments, err
	}

	names := strings.Join(t.input.Doc.Get("properties").Keys(), ", ")
	mismatch := fault.New(fault.Usage, "The arguments do not match the tool's schema").
		WithHint(t.listed.Name + " takes " + names + ".")
	for _, problem := range problems {
		mismatch = mismatch.WithDetails(problem.String())
	}

	return nil, mismatch
}

// forgive accepts what models often write: null for an argument that they leave out, and a number for a run's id.
func forgive(name string, value *jsondoc.Value) *jsondoc.Value {
	switch {
	case value.Kind() == jsondoc.Null:
		return nil
	case value.Kind() == jsondoc.Number && slices.Contains([]string{"run", "before"}, name):
		return jsondoc.NewString(value.String())
	default:
		return value
	}
}
