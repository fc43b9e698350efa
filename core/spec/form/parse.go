package form

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/typed"
	"a2adesk/core/base/variable"
	"a2adesk/core/spec/schema"
)

// parse turns a field's text into its value. Nil leaves the field out.
func (f *Field) parse(text string) (*jsondoc.Value, error) {
	// Spaces around a one-line value are accidental. In a password or a paragraph they are content.
	keepsSpaces := f.Kind == LongText || f.Kind == Text && f.Shape.Secret()
	if !keepsSpaces {
		text = strings.TrimSpace(text)
	}

	if text == "" {
		return f.blankValue(), nil
	}

	if f.form.usesVariable(text) && (f.Kind != RawJSON || variable.Alone(text) != "") {
		return jsondoc.NewString(text), nil
	}

	switch f.Kind {
	case Number:
		isInteger := f.Shape.Types()&schema.Number == schema.Integer
		digits, err := typed.NormalizeNumber(text, isInteger)
		return jsondoc.NewNumber(digits), err
	case RawJSON:
		return parseJSON(text)
	default:
		return f.parseString(text)
	}
}

// blankValue returns what an empty text box means: "" for required text without a known format, or else nil.
func (f *Field) blankValue() *jsondoc.Value {
	isText := f.Kind == Text || f.Kind == LongText
	if isText && f.Required && schema.FormatExample(f.Shape.Format()) == "" {
		return jsondoc.NewString("")
	}
	return nil
}

// parseString converts text to the first spelling of the field's format that its patterns accept. If they accept
// none, it returns the standard one, for validation to explain.
func (f *Field) parseString(text string) (*jsondoc.Value, error) {
	spellings, err := schema.Spellings(text, f.Shape.Format(), time.Now())

	// Text that passes is sent as typed, since the pattern may allow what we cannot read.
	if len(f.Shape.Patterns()) > 0 && !slices.Equal(spellings, []string{text}) {
		for _, spelling := range append([]string{text}, spellings...) {
			if value := jsondoc.NewString(spelling); f.Shape.Matches(value, f.form.deadline) {
				return value, nil
			}
		}
	}

	if err != nil {
		return nil, err
	}
	return jsondoc.NewString(spellings[0]), nil
}

func parseJSON(text string) (*jsondoc.Value, error) {
	value, err := jsondoc.Parse(text)
	if err == nil {
		return value, nil
	}

	if startsLikeJSON := strings.ContainsAny(text[:1], `{["`); startsLikeJSON {
		return nil, fmt.Errorf("Not JSON: %w", err)
	}
	return nil, errors.New("Not JSON. Put text in double quotes")
}
