package yamldoc

import (
	"fmt"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
)

// Data is a JSON object, written in YAML. Its zero value is none.
type Data struct{ *jsondoc.Value }

// IsZero lets an empty one be left out.
func (d Data) IsZero() bool { return d.Len() == 0 }

// UnmarshalYAML implements yaml.NodeUnmarshaler.
func (d *Data) UnmarshalYAML(node ast.Node) (err error) {
	d.Value, err = valueOf(node, 1)
	if err == nil && d.Kind() != jsondoc.Object {
		err = fmt.Errorf("line %d: this is a list of fields, such as city: Seattle", node.GetToken().Position.Line)
	}
	return err
}

// valueOf keeps a number's digits, and takes 01234 for the postcode that it surely is rather than for octal.
func valueOf(node ast.Node, depth int) (*jsondoc.Value, error) {
	if depth > limit.Depth {
		return nil, tooDeep(node.GetToken().Position.Line)
	}

	switch node := node.(type) {
	case *ast.MappingNode:
		var members []jsondoc.Member
		for _, pair := range node.Values {
			value, err := valueOf(pair.Value, depth+1)
			if err != nil {
				return nil, err
			}
			members = append(members, jsondoc.Pair(pair.Key.GetToken().Value, value))
		}
		return jsondoc.NewObject(members...), nil
	case *ast.SequenceNode:
		items := make([]*jsondoc.Value, len(node.Values))
		for i := range items {
			var err error
			items[i], err = valueOf(node.Values[i], depth+1)
			if err != nil {
				return nil, err
			}
		}
		return jsondoc.NewArray(items...), nil
	case *ast.NullNode:
		return jsondoc.NewNull(), nil
	case *ast.LiteralNode:
		return jsondoc.NewString(node.Value.Value), nil
	case ast.ScalarNode:
		spelt := node.GetToken()
		value, _ := jsondoc.Parse(spelt.Value)
		if isTrue := strings.EqualFold(spelt.Value, "true"); isTrue || strings.EqualFold(spelt.Value, "false") {
			value = jsondoc.NewBool(isTrue)
		}
		if spelt.Type == token.StringType && (value.Kind() == jsondoc.Number || value.Kind() == jsondoc.Bool) {
			return value, nil
		}
		return jsondoc.NewString(spelt.Value), nil
	}

	return nil, fmt.Errorf("line %d: an anchor has no meaning in an input", node.GetToken().Position.Line)
}

// Value is any JSON value, written in YAML.
type Value struct{ *jsondoc.Value }

// UnmarshalYAML implements yaml.NodeUnmarshaler.
func (v *Value) UnmarshalYAML(node ast.Node) (err error) {
	v.Value, err = valueOf(node, 1)
	return err
}
