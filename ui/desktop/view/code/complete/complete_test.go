package complete_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/check/suite"
	"a2adesk/core/spec/schema"
	"a2adesk/core/team"
	"a2adesk/ui/desktop/view/code/complete"
	"a2adesk/ui/desktop/view/code/syntax"
)

const hotelSchema = `{
  "properties": {
    "city": {"type": "string"},
    "pets": {"type": "boolean"},
    "rooms": {"items": {"$ref": "#/$defs/room"}},
    "pay": {"oneOf": [
      {"properties": {"kind": {"const": "card"}, "number": {}}},
      {"properties": {"kind": {"const": "cash"}}}
    ]}
  },
  "$defs": {"room": {"properties": {"bed": {"enum": ["king", "twin bed", 2]}, "adults": {}}}}
}`

func hotel(t *testing.T) *schema.Schema {
	s, err := schema.Load(jsondoc.MustParse(hotelSchema))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// suggest returns the texts that are offered at the ‸.
func suggest(s *schema.Schema, language *syntax.Language, text string) string {
	before, after, _ := strings.Cut(text, "‸")
	completion := complete.At(s, language, before+after, len(before))

	var texts []string
	for _, suggestion := range completion.Matching(before[completion.Word.Start:]) {
		texts = append(texts, suggestion.Text)
	}
	return strings.Join(texts, "|")
}

func TestJSON(t *testing.T) {
	for text, want := range map[string]string{
		`{‸`:                                   `"city": |"pets": |"rooms": |"pay": `,
		`{"pets": true, "‸", "rooms": []}`:     `"city": |"pay": `,
		`{"p‸x": 1}`:                           `"pets"|"pay"`,
		`{"y‸`:                                 `"city": |"pay": `,
		`{"pets": ‸}`:                          `true|false`,
		`{"city": "‸"}`:                        ``,
		`{"rooms": [{"bed": 2}, {"bed": ‸`:     `"king"|"twin bed"|2`,
		`{"rooms": [{"bed": 2, ‸}], "city": 1`: `"adults": `,
		`{"pay": {‸}}`:                         `"kind": |"number": `,
		`{"pay": {"kind": "ca‸"}}`:             `"card"|"cash"`,
		`{"other": {‸}}`:                       ``,
	} {
		if got := suggest(hotel(t), syntax.JSON, text); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestYAML(t *testing.T) {
	for text, want := range map[string]string{
		"pets: true\n‸\nrooms: []":             "city: |pay: ",
		"rooms:\n  - bed: king\n    ‸":         "adults: ",
		"rooms:\n- bed: king\n- ‸\ncity: x":    "bed: |adults: ",
		"rooms:\n  - adults: 1\n    bed: ‸":    `king|"twin bed"|2`,
		"rooms:\n  - bed: king\nci‸":           "city: ",
		"rooms: [{bed: k‸}]":                   "king",
		"# ci‸":                                "",
		"city: |\n  p‸":                        "",
		"pay:\n  kind: card\n  n‸\npets: true": "number: ",
	} {
		if got := suggest(hotel(t), syntax.YAML, text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestSuitesAndTeams(t *testing.T) {
	cases := []struct {
		schema *schema.Schema
		text   string
		want   string
	}{
		{suite.Schema(), "cases:\n  - name: a\n    ski‸", "skill: "},
		{suite.Schema(), "cases:\n  - expect:\n      state: c‸", "completed|canceled|rejected"},
		{team.Schema(), "steps:\n  - delivery: p‸", "poll|push"},
		{team.Schema(), "members:\n  - ‸", "name: |agent: "},
	}

	for _, c := range cases {
		if got := suggest(c.schema, syntax.YAML, c.text); got != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestTheWordHoldsTheCursorInAnyText(t *testing.T) {
	s := hotel(t)
	pieces := []string{"{", "}", "[", "]", `"`, `"rooms"`, "rooms", ":", ": ", ",", " ", "\n", "- ", "#", "|"}

	rapid.Check(t, func(t *rapid.T) {
		language := syntax.Named(rapid.SampledFrom([]string{"json", "yaml"}).Draw(t, "language"))
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "text"), "")
		cursor := rapid.IntRange(0, len(text)).Draw(t, "cursor")

		completion := complete.At(s, language, text, cursor)
		if word := completion.Word; len(completion.Suggestions) > 0 && (word.Start > cursor || word.End < cursor) {
			t.Fatalf("the word at %d is %+v", cursor, word)
		}
	})
}
