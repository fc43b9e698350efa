package yamldoc_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/yamldoc"
)

func TestWrite(t *testing.T) {
	tests := []struct{ name, json, want string }{
		{"plain text", `{"a":"Plan a trip"}`, "a: Plan a trip\n"},
		{"URL", `{"a":"https://agent.example/a2a"}`, "a: https://agent.example/a2a\n"},
		{"path and span", `{"a":"./card.json","b":"30s"}`, "a: ./card.json\nb: 30s\n"},
		{"numbers keep their digits", `{"a":1.50,"b":1e400}`, "a: 1.50\nb: 1e400\n"},
		{"other scalars", `{"a":true,"b":null}`, "a: true\nb: null\n"},
		{"text like a number", `{"a":"007"}`, `a: "007"` + "\n"},
		{"reserved words", `{"on":"No"}`, `"on": "No"` + "\n"},
		{"text like a mapping", `{"a":"b: c"}`, `a: "b: c"` + "\n"},
		{"text like a comment", `{"a":"b #c"}`, `a: "b #c"` + "\n"},
		{"terminal escape", `{"a":"b\u001b[2J"}`, `a: "b\x1b[2J"` + "\n"},
		{"empty values", `{"a":"","b":[],"c":{}}`, "a: \"\"\nb: []\nc: {}\n"},
		{"lines", `{"a":"one\ntwo"}`, "a: |-\n  one\n  two\n"},
		{"lines with a final break", `{"a":"one\ntwo\n"}`, `a: "one\ntwo\n"` + "\n"},
		{"list of words", `{"a":["x","yes"]}`, `a: [x, "yes"]` + "\n"},
		{"list of phrases", `{"a":["b c",1]}`, "a:\n  - b c\n  - 1\n"},
		{"list of lists", `{"a":[[1,2]]}`, "a:\n  - - 1\n    - 2\n"},
		{"list of objects", `{"a":[{"b":1,"c":{"d":2}}]}`, "a:\n  - b: 1\n    c:\n      d: 2\n"},
	}

	for _, test := range tests {
		if got := yamldoc.Write(jsondoc.MustParse(test.json)); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

// propertySeeds is the number of examples in a property test. Example i is always drawn from seed i.
const propertySeeds = 2000

func TestReadReturnsWhatWriteWasGiven(t *testing.T) {
	objects := objectGenerator(3)
	for seed := range propertySeeds {
		want := objects.Example(seed)
		text := yamldoc.Write(jsondoc.NewObject(jsondoc.Pair("input", want)))

		doc, err := read(text)
		if err != nil || doc.Input.String() != want.String() {
			t.Fatalf("seed %d: %s was written as\n%s\nand read as %s, %v", seed, want, text, doc.Input, err)
		}
		if strings.ContainsFunc(text, isUnsafeForTerminal) {
			t.Fatalf("seed %d: %q has an unprintable character", seed, text)
		}
	}
}

func TestParseSpanReturnsWhatStringWasGiven(t *testing.T) {
	spans := rapid.Custom(func(t *rapid.T) yamldoc.Span {
		units := []time.Duration{time.Millisecond, time.Second, time.Minute, time.Hour, 24 * time.Hour}
		unit := rapid.SampledFrom(units).Draw(t, "unit")
		maxCount := int64(366 * 24 * time.Hour / unit)
		count := rapid.Int64Range(0, maxCount).Draw(t, "count")
		return yamldoc.Span(time.Duration(count) * unit)
	})

	for seed := range propertySeeds {
		want := spans.Example(seed)
		got, err := yamldoc.ParseSpan(want.String())
		if err != nil || got != want {
			t.Fatalf("seed %d: %s was parsed as %s, %v", seed, want, got, err)
		}
	}
}

func isUnsafeForTerminal(r rune) bool {
	return r != '\n' && !strconv.IsPrint(r)
}

// textGenerator joins fragments that mean something in YAML.
func textGenerator() *rapid.Generator[string] {
	fragments := rapid.SampledFrom([]string{
		"a", "word", "é", "東京", "😀", " ", "\n", "\t", "\r", "\x1b", "\u00a0", "\u2028",
		":", ": ", "#", " #", "-", "- ", "---", "...", "?", ",", "[", "]", "{", "}", "<<", "/",
		"&", "*", "!", "|", ">", "%", "@", "`", "'", `"`, `\`, "~",
		"null", "true", "No", "007", "1.5", "30s",
	})

	return rapid.Map(rapid.SliceOfN(fragments, 0, 5), func(parts []string) string {
		return strings.Join(parts, "")
	})
}

func valueGenerator(depth int) *rapid.Generator[*jsondoc.Value] {
	literals := []string{"null", "true", "false", "0", "-1", "1.50", "1e400", "9007199254740993"}
	choices := []*rapid.Generator[*jsondoc.Value]{
		rapid.Map(textGenerator(), jsondoc.NewString),
		rapid.Map(rapid.SampledFrom(literals), jsondoc.MustParse),
	}

	if depth > 0 {
		items := rapid.SliceOfN(valueGenerator(depth-1), 0, 3)
		arrays := rapid.Map(items, func(items []*jsondoc.Value) *jsondoc.Value {
			return jsondoc.NewArray(items...)
		})
		choices = append(choices, arrays, objectGenerator(depth-1))
	}

	return rapid.OneOf(choices...)
}

func objectGenerator(depth int) *rapid.Generator[*jsondoc.Value] {
	keys := rapid.SliceOfNDistinct(textGenerator(), 0, 4, rapid.ID)
	values := valueGenerator(depth)

	return rapid.Custom(func(t *rapid.T) *jsondoc.Value {
		var members []jsondoc.Member
		for _, key := range keys.Draw(t, "keys") {
			members = append(members, jsondoc.Pair(key, values.Draw(t, "value")))
		}
		return jsondoc.NewObject(members...)
	})
}
