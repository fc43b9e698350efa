package schema

import (
	"strings"
	"time"

	"a2adesk/core/base/typed"
)

// formatExamples use the names and addresses that are reserved for documentation.
var formatExamples = map[string]string{
	"date":                  "2027-01-12",
	"date-time":             "2027-01-12T09:30:00Z",
	"time":                  "09:30:00Z",
	"duration":              "P3D",
	"period":                "2027-01-12T09:30:00Z/P3D",
	"email":                 "user@example.com",
	"idn-email":             "user@example.com",
	"hostname":              "example.com",
	"idn-hostname":          "example.com",
	"ipv4":                  "192.0.2.1",
	"ipv6":                  "2001:db8::1",
	"uri":                   "https://example.com/",
	"iri":                   "https://example.com/",
	"url":                   "https://example.com/",
	"uri-reference":         "/sample",
	"iri-reference":         "/sample",
	"uri-template":          "https://example.com/{id}",
	"uuid":                  "123e4567-e89b-42d3-a456-426614174000",
	"json-pointer":          "/sample",
	"relative-json-pointer": "0/sample",
	"regex":                 "^sample$",
	"semver":                "1.0.0",
}

// FormatExample returns a valid string of a format, or "".
func FormatExample(format string) string { return formatExamples[format] }

var formatAliases = map[string]string{
	"date":      "date",
	"datetime":  "date-time",
	"date-time": "date-time",
	"time":      "time",
	"url":       "uri",
	"uri":       "uri",
	"email":     "email",
	"uuid":      "uuid",
}

// StandardFormat returns the format that an everyday lower-case word means, such as "uri" for "url", or "".
func StandardFormat(word string) string { return formatAliases[word] }

// Spellings converts text, as a person types it, to a format. The standard spelling is first, and any others are for
// a pattern that insists on them. A time that is typed without a zone is in that of now.
func Spellings(text, format string, now time.Time) ([]string, error) {
	switch format {
	case "date":
		date, err := typed.NormalizeDate(text)
		if err != nil {
			return nil, err
		}
		return []string{date}, nil
	case "date-time":
		return typed.SpellDateTime(text, now.Location())
	case "time":
		return typed.SpellTime(text, now)
	case "uuid":
		return []string{strings.Trim(text, "{}")}, nil
	case "email":
		return []string{strings.TrimPrefix(text, "mailto:")}, nil
	default:
		return []string{text}, nil
	}
}
