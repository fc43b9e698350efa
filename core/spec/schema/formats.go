package schema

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
