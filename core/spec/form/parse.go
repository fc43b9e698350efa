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

// parse reads a field's text as its value. Nil leaves the field out.
func (f *Field) parse(text string) (*jsondoc.Value, error) {
	isText := f.Kind == Text || f.Kind == LongText
	// Spaces around a one-line value are a slip; in a password or a paragraph they are content.
	if f.Kind != LongText && (f.Kind != Text || !f.Shape.Secret()) {
		text = strings.TrimSpace(text)
	}

	switch {
	case text == "" && isText && f.Required && schema.FormatExample(f.Shape.Format()) == "":
		return jsondoc.NewString(""), nil
	case text == "":
		return nil, nil
	case f.Kind == Number:
		digits, err := typed.Number(text, f.Shape.Types()&schema.Number == schema.Integer)
		return jsondoc.NewNumber(digits), err
	case f.Kind == Free:
		return parseJSON(text)
	}

	var err error
	switch f.Shape.Format() {
	case "date":
		text, err = typed.Date(text)
	case "date-time":
		text, err = typed.DateTime(text, time.Local)
	case "time":
		text, err = typed.Time(text, time.Now())
	case "uuid":
		text = strings.Trim(text, "{}")
	case "email":
		text = strings.TrimPrefix(text, "mailto:")
	}

	return jsondoc.NewString(text), err
}

func parseJSON(text string) (*jsondoc.Value, error) {
	value, err := jsondoc.Parse(text)
	switch {
	case err == nil:
		return value, nil
	case strings.ContainsAny(text[:1], `{["`):
		return nil, fmt.Errorf("Not JSON: %w", err)
	}
	return nil, errors.New("Not JSON. Put text in double quotes")
}
