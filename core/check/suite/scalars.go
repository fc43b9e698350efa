package suite

import (
	"fmt"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/yamldoc"
)

// Texts is a list of strings. A list of one may be written as a plain string.
type Texts []string

// UnmarshalYAML implements yaml.InterfaceUnmarshaler.
func (t *Texts) UnmarshalYAML(decode func(any) error) error {
	var single string
	if err := decode(&single); err == nil {
		*t = Texts{single}
		return nil
	}

	return decode((*[]string)(t))
}

// JSONSchema implements yamldoc.Shaper.
func (Texts) JSONSchema(list *jsondoc.Value) *jsondoc.Value { return yamldoc.OrText(list) }

// Flag is a bool that may also be written as yes or no.
type Flag bool

// JSONSchema implements yamldoc.Shaper.
func (Flag) JSONSchema(*jsondoc.Value) *jsondoc.Value {
	return jsondoc.MustParse(`{"enum": [true, false, "yes", "no"]}`)
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (f *Flag) UnmarshalText(text []byte) error {
	switch strings.ToLower(string(text)) {
	case "true", "yes":
		*f = true
	case "false", "no":
		*f = false
	default:
		return fmt.Errorf("it is true or false, not %q", text)
	}

	return nil
}
