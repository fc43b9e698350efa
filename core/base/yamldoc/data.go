package yamldoc

import (
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
)

// Data is a JSON object, written in YAML. Its zero value is absent.
type Data struct{ *jsondoc.Value }

// IsZero reports whether the object is absent or empty, so that omitzero leaves it out.
func (d Data) IsZero() bool { return d.Len() == 0 }

// UnmarshalYAML implements yaml.NodeUnmarshaler.
func (d *Data) UnmarshalYAML(node ast.Node) (err error) {
	d.Value, err = toJSON(node, 1)
	if err != nil {
		return err
	}

	if d.Kind() != jsondoc.Object {
		return errorOn(lineOf(node), "this is a list of fields, such as city: Seattle")
	}
	return nil
}

// Value is any JSON value, written in YAML.
type Value struct{ *jsondoc.Value }

// UnmarshalYAML implements yaml.NodeUnmarshaler.
func (v *Value) UnmarshalYAML(node ast.Node) (err error) {
	v.Value, err = toJSON(node, 1)
	return err
}

func toJSON(node ast.Node, depth int) (*jsondoc.Value, error) {
	if depth > limit.Depth {
		return nil, tooDeepError(lineOf(node))
	}

	switch node := node.(type) {
	case *ast.MappingNode:
		return mappingToJSON(node, depth)
	case *ast.SequenceNode:
		return sequenceToJSON(node, depth)
	case *ast.NullNode:
		return jsondoc.NewNull(), nil
	case *ast.LiteralNode:
		return jsondoc.NewString(node.Value.Value), nil
	case *ast.AnchorNode: // It implements ast.ScalarNode too, with "&" as its value.
	case ast.ScalarNode:
		return scalarToJSON(node.GetToken()), nil
	}

	return nil, errorOn(lineOf(node), "an anchor has no meaning in an input")
}

// withoutAnchors removes the anchors from a tree. They mean nothing, since aliases are refused.
func withoutAnchors(node ast.Node) ast.Node {
	switch node := node.(type) {
	case *ast.AnchorNode:
		return withoutAnchors(node.Value)
	case *ast.MappingNode:
		for _, pair := range node.Values {
			pair.Value = withoutAnchors(pair.Value)
		}
	case *ast.SequenceNode:
		for i, item := range node.Values {
			node.Values[i] = withoutAnchors(item)
		}
	}
	return node
}

func mappingToJSON(node *ast.MappingNode, depth int) (*jsondoc.Value, error) {
	var members []jsondoc.Member
	for _, pair := range node.Values {
		value, err := toJSON(pair.Value, depth+1)
		if err != nil {
			return nil, err
		}

		key := pair.Key.GetToken().Value
		members = append(members, jsondoc.Pair(key, value))
	}
	return jsondoc.NewObject(members...), nil
}

func sequenceToJSON(node *ast.SequenceNode, depth int) (*jsondoc.Value, error) {
	items := make([]*jsondoc.Value, len(node.Values))
	for i, child := range node.Values {
		item, err := toJSON(child, depth+1)
		if err != nil {
			return nil, err
		}
		items[i] = item
	}
	return jsondoc.NewArray(items...), nil
}

// scalarToJSON keeps a number's digits. Only what JSON calls a number is one, so 01234 is a string: it is far more
// likely a postcode than octal.
func scalarToJSON(scalar *token.Token) *jsondoc.Value {
	text := scalar.Value
	isUnquoted := scalar.Type == token.StringType
	if !isUnquoted {
		return jsondoc.NewString(text)
	}

	if strings.EqualFold(text, "true") {
		return jsondoc.NewBool(true)
	}
	if strings.EqualFold(text, "false") {
		return jsondoc.NewBool(false)
	}

	value, _ := jsondoc.Parse(text)
	if value.Kind() == jsondoc.Number || value.Kind() == jsondoc.Bool {
		return value
	}
	return jsondoc.NewString(text)
}

func lineOf(node ast.Node) int {
	return node.GetToken().Position.Line
}
