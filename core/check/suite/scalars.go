package suite

import (
	"fmt"
	"strings"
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

// Flag is a bool that may also be written as yes or no.
type Flag bool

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
