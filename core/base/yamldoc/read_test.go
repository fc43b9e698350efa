package yamldoc_test

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"a2adesk/core/base/limit"
	"a2adesk/core/base/yamldoc"
)

type document struct {
	Name    string        `yaml:"name"`
	Tags    []string      `yaml:"tags"`
	Timeout yamldoc.Span  `yaml:"timeout"`
	Input   yamldoc.Data  `yaml:"input"`
	Value   yamldoc.Value `yaml:"value"`
}

func read(text string) (document, error) {
	var doc document
	err := yamldoc.Read([]byte(text), &doc)
	return doc, err
}

func TestReadAcceptsFilesAsPeopleSaveThem(t *testing.T) {
	const text = "name: Zürich\ntags: [007, true, 1.50]\ntimeout: 5 min\n"
	want := document{
		Name:    "Zürich",
		Tags:    []string{"007", "true", "1.50"},
		Timeout: yamldoc.Span(5 * time.Minute),
	}

	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}

	for name, saved := range map[string]string{
		"plain":           text,
		"CRLF":            strings.ReplaceAll(text, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(text, "\n", "\r"),
		"byte-order mark": "\ufeff" + text,
		"UTF-16":          utf16,
		"directive":       "%YAML 1.2\n---\n" + text,
		"comments":        "# A team.\n" + text + "# The end.\n",
	} {
		got, err := read(saved)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v; want %+v", name, got, err, want)
		}
	}
}

func TestReadOfAnEmptyFileChangesNothing(t *testing.T) {
	for _, text := range []string{"", "\n", "# Only a comment.\n"} {
		doc := document{Name: "default"}
		err := yamldoc.Read([]byte(text), &doc)
		if err != nil || doc.Name != "default" {
			t.Errorf("%q: got %+v, %v", text, doc, err)
		}
	}
}

func TestReadConvertsValuesToJSON(t *testing.T) {
	tests := []struct{ yaml, want string }{
		{`1.50`, `1.50`},
		{`-3`, `-3`},
		{`1e400`, `1e400`},
		{`9007199254740993`, `9007199254740993`},
		{`01234`, `"01234"`},
		{`0x1F`, `"0x1F"`},
		{`.inf`, `".inf"`},
		{`"42"`, `"42"`},
		{`True`, `true`},
		{`FALSE`, `false`},
		{`'true'`, `"true"`},
		{`no`, `"no"`},
		{`2027-01-12`, `"2027-01-12"`},
		{`[1, null, ~, two]`, `[1,null,null,"two"]`},
		{`{z: 1, 007: {b: []}}`, `{"z":1,"007":{"b":[]}}`},
		{"|\n  one\n  two", `"one\ntwo\n"`},
	}

	for _, test := range tests {
		doc, err := read("value: " + test.yaml + "\n")
		if got := doc.Value.String(); err != nil || got != test.want {
			t.Errorf("%s: got %s, %v; want %s", test.yaml, got, err, test.want)
		}
	}
}

func TestReadExplainsWhatItRefuses(t *testing.T) {
	tests := []struct{ name, yaml, want string }{
		{"unknown key", "name: a\nnmae: b", `line 2, column 1: unknown field "nmae"`},
		{"alias", "name: &n a\ntags: [*n]", "line 2 has an alias; write its value out"},
		{"anchor", "input:\n  city: &c Oslo", "line 2: an anchor has no meaning in an input"},
		{"tag", "name: !!str a", "line 1 has the tag !!str; put it in quotes if it is text"},
		{"two documents", "name: a\n---\nname: b", "line 2 starts a second document; a file holds one"},
		{"tab", "input:\n\tcity: Oslo", "line 2 is indented with a tab; use spaces"},
		{"no-break space", "name: a\ntimeout:\u00a05s", "line 2 has a no-break space; use a plain one"},
		{"data that is no object", "input: [a]", "line 1: this is a list of fields, such as city: Seattle"},
		{
			"span without a unit",
			"name: a\ntimeout: 30",
			`line 2: "30" is not a length of time with its unit, such as 30s, 5m or 2d`,
		},
		{"Latin-1", "name: caf\xe9", "line 1, column 10: the text is not UTF-8; save it as UTF-8"},
		{
			"deep brackets",
			"value: " + strings.Repeat("[", limit.Depth+1),
			"line 1 is nested deeper than the limit of 256 levels",
		},
		{
			"deep dashes",
			"value:\n" + strings.Repeat("- ", limit.Depth+1) + "a",
			"line 2 is nested deeper than the limit of 256 levels",
		},
		{
			"too large",
			strings.Repeat("#", limit.YAML.Bytes+1),
			"larger than the limit of 1 MiB for a team or a suite",
		},
	}

	for _, test := range tests {
		_, err := read(test.yaml)
		if err == nil || err.Error() != test.want {
			t.Errorf("%s: got %v, want %s", test.name, err, test.want)
		}
	}
}

func TestReadAcceptsNestingUpToTheLimit(t *testing.T) {
	nested := strings.Repeat("[", limit.Depth) + strings.Repeat("]", limit.Depth)

	doc, err := read("value: " + nested)
	if err != nil || doc.Value.String() != nested {
		t.Errorf("got %s, %v", doc.Value, err)
	}
}
