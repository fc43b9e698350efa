package suite

import (
	"strconv"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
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
type Flag = yamldoc.Flag

// Rate is a share as it was written, such as 0.9 or 90%.
type Rate string

// share returns the rate from 0 to 1, which is 1 if it is empty.
func (r Rate) share() (share float64, isValid bool) {
	if r == "" {
		return 1, true
	}

	digits, isPercent := strings.CutSuffix(string(r), "%")
	share, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	if isPercent {
		share /= 100
	}

	return share, err == nil && share > 0 && share <= 1
}

// MarshalJSON implements json.Marshaler, so that a number is written as one again.
func (r Rate) MarshalJSON() ([]byte, error) {
	if value, _ := jsondoc.Parse(string(r)); value.Kind() == jsondoc.Number {
		return value.MarshalJSON()
	}

	return kv.Marshal(string(r))
}

// JSONSchema implements yamldoc.Shaper.
func (Rate) JSONSchema(*jsondoc.Value) *jsondoc.Value {
	return yamldoc.OrText(jsondoc.MustParse(`{"type": "number"}`))
}
