package form

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/typed"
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

	switch f.Kind {
	case Number:
		isInteger := f.Shape.Types()&schema.Number == schema.Integer
		digits, err := typed.NormalizeNumber(text, isInteger)
		return jsondoc.NewNumber(digits), err
	case RawJSON:
		return parseJSON(text)
	default:
		normalized, err := normalize(text, f.Shape.Format())
		return jsondoc.NewString(normalized), err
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

// normalize converts text, as a person types it, to the spelling of a format.
func normalize(text, format string) (string, error) {
	switch format {
	case "date":
		return typed.NormalizeDate(text)
	case "date-time":
		return typed.NormalizeDateTime(text, time.Local)
	case "time":
		return typed.NormalizeTime(text, time.Now())
	case "uuid":
		return strings.Trim(text, "{}"), nil
	case "email":
		return strings.TrimPrefix(text, "mailto:"), nil
	default:
		return text, nil
	}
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
