package yamldoc

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml/ast"

	"a2adesk/core/base/jsondoc"
)

// Flag is a bool that may also be written as yes or no.
type Flag bool

// JSONSchema implements Shaper.
func (Flag) JSONSchema(*jsondoc.Value) *jsondoc.Value {
	return jsondoc.MustParse(`{"enum": [true, false, "yes", "no"]}`)
}

// UnmarshalYAML implements yaml.NodeUnmarshaler.
func (f *Flag) UnmarshalYAML(node ast.Node) error {
	switch text := node.GetToken().Value; strings.ToLower(text) {
	case "true", "yes":
		*f = true
	case "false", "no":
		*f = false
	default:
		return errorOn(lineOf(node), fmt.Sprintf("it is true or false, not %q", text))
	}

	return nil
}

// Whole is a whole number. A plain int would be read without its fraction.
type Whole int

// UnmarshalYAML implements yaml.NodeUnmarshaler.
func (w *Whole) UnmarshalYAML(node ast.Node) error {
	text := node.GetToken().Value

	number, err := strconv.Atoi(text)
	if err != nil {
		return errorOn(lineOf(node), fmt.Sprintf("it is a whole number, not %q", text))
	}

	*w = Whole(number)
	return nil
}
