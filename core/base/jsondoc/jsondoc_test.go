package jsondoc_test

import (
	"encoding/json"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/testkit/schematest"
)

func TestSpellingSurvives(t *testing.T) {
	const text = `{"z":9007199254740993,"a":[1.50,1e400,-0],"s":"a < b & \u00e9\ud800","z":null}`
	if got := jsondoc.MustParse(jsondoc.Indent(text)).String(); got != text {
		t.Errorf("got %s, want %s", got, text)
	}
}

func TestWritingThenParsingChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := schematest.Value(3).Draw(t, "value")
		parsed, err := jsondoc.Parse(value.Indented())
		if err != nil || parsed.String() != value.String() || !json.Valid([]byte(value.String())) {
			t.Fatalf("%s came back as %s, %v", value, parsed, err)
		}
	})
}

func TestErrorsGiveLineAndColumn(t *testing.T) {
	for text, want := range map[string]string{
		"{\n  \"é\": tru\n}":     "line 2, column 11",
		"{\"a\": 1,\r\n \"b\"}":  "line 2, column 5",
		"[1, 2":                  "line 1, column 6: the text ends before the JSON does",
		"":                       "line 1, column 1: the text ends",
		"{} x":                   "line 1, column 4: more text follows",
		"{\"a\": \"caf\xe9\"}":   "line 1, column 11: the text is not UTF-8",
		strings.Repeat("[", 257): "the limit of 256 levels",
	} {
		if _, err := jsondoc.ParseFile([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %s", text, err, want)
		}
	}

	if _, err := jsondoc.Parse(strings.Repeat("[", 256) + strings.Repeat("]", 256)); err != nil {
		t.Errorf("at the depth limit: %v", err)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "{\r\n\"name\": \"Zürich 東京\"\r\n}\r\n"
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, saved := range []string{clean, "\ufeff" + clean, little, big} {
		if value, err := jsondoc.ParseFile([]byte(saved)); value.Get("name").Str() != "Zürich 東京" {
			t.Errorf("%q: got %s, %v", saved, value, err)
		}
	}
}

func TestEditByPointer(t *testing.T) {
	doc := jsondoc.MustParse(`{"a/b":[1,{"c":2,"d":3}],"e":4}`)
	got := doc.Edit(map[string]*jsondoc.Value{"/a~1b/1/c": nil, "/e": jsondoc.NewInt(5)})
	if want := `{"a/b":[1,{"d":3}],"e":5}`; got.String() != want || doc.At("/a~1b/1/c").Text() != "2" {
		t.Errorf("got %s, want %s, and the original untouched", got, want)
	}
}

func TestEqualIgnoresSpelling(t *testing.T) {
	a := jsondoc.MustParse(`{"a":1.0,"b":["\u0041"]}`)
	if !jsondoc.Equal(a, jsondoc.MustParse(`{"b":["A"],"a":1}`)) || jsondoc.Equal(a, jsondoc.MustParse(`{"b":["A"],"a":"1"}`)) {
		t.Error("Equal should go by meaning")
	}
}
