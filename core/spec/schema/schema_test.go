package schema_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
	"a2adesk/core/testkit/schematest"
)

func problems(t *testing.T, s *schema.Schema, value string) string {
	t.Helper()
	found, err := s.Validate(jsondoc.MustParse(value), nil)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Trim(fmt.Sprint(found), "[]")
}

func TestProblemsAreInPlainWords(t *testing.T) {
	const pets = `{"oneOf":[{"properties":{"kind":{"const":"cat"},"lives":{"maximum":9}},"required":["kind"]},` +
		`{"properties":{"kind":{"const":"dog"}},"required":["kind","breed"]}]}`
	for _, c := range []struct{ schema, value, want string }{
		{`{"minimum":0}`, `-20`, "Must be at least 0"},
		{`{"type":"integer"}`, `1.5`, "Must be a whole number"},
		{`{"maximum":9007199254740992}`, `9007199254740993`, "Must be at most 9007199254740992"},
		{`{"multipleOf":0.01}`, `19.99`, ""},
		{`{"format":"date"}`, `"soon"`, "Must be a valid date, like 2027-01-12"},
		{`{"enum":["a<b",2]}`, `1`, `Must be "a<b" or 2`},
		{`{"required":["a"],"additionalProperties":false}`, `{"b":1}`, "/b: The schema has no such field /a: Required"},
		{`{"dependentRequired":{"a":["b"]}}`, `{"a":1}`, "/b: Required when a is set"},
		{`{"anyOf":[{"type":"string"},{"type":"null"}]}`, `1`, "Must be text or null"},
		{`{"anyOf":[{"type":"string","minLength":3},{"type":"null"}]}`, `"a"`, "Must have at least 3 characters"},
		{`{"anyOf":[{"required":["a"]},{"required":["b"]}]}`, `{}`, "Needs a or b"},
		{pets, `{"kind":"cat","lives":10}`, "/lives: Must be at most 9"},
		{pets, `{"kind":"fish"}`, `/kind: Must be "cat" or "dog"`},
		{`{"pattern":"^\\p{Letter}\\p{Script=Greek}$"}`, `"aa"`, `Must match the pattern ^\p{L}\p{Greek}$`},
		{`{"items":{"allOf":[{"type":"object"}],"nullable":true}}`, `[null,1]`, "/1: Must be an object or null"},
		{pets, `{"kind":"dog"}`, "/breed: Required"},
		{`{"pattern":"^(?!admin)\\p{L}+$"}`, `"admin"`, `Must match the pattern ^(?!admin)\p{L}+$`},
		{`{"$schema":"http://json-schema.org/draft-04/schema#","minimum":1,"exclusiveMinimum":true}`, `1`, "Must be more than 1"},
		{
			`{"$schema":"http://json-schema.org/draft-07/schema#","definitions":{"n":{}},"items":{"$ref":"#/definitions/n","type":"string"}}`,
			`[1]`,
			"",
		},
		{`{"items":[{"type":"string"}],"additionalItems":false}`, `[1]`, "/0: Must be text"},
		{`{"allOf":[{"properties":{"a":{}}}],"unevaluatedProperties":false}`, `{"a":1,"b":1}`, "/b: Not allowed here"},
		{`{"type":"OBJECT","properties":{"a":{"type":"int","minimum":"5"}}}`, `{"a":4}`, "/a: Must be at least 5"},
		{`{"$ref":"#"}`, `1`, "The schema refers to itself without end"},
	} {
		if got := problems(t, schematest.Load(t, c.schema), c.value); got != c.want {
			t.Errorf("%s with %s: got %q, want %q", c.schema, c.value, got, c.want)
		}
	}
}

func TestOneBadKeywordDoesNotSpoilTheSchema(t *testing.T) {
	s := schematest.Load(t, `{"$schema":"mine","properties":{"a":{"type":"strnig","minLength":2},"b":{"$ref":"#/nowhere"},"c":{"pattern":"("},
		"d":"string","e":{"maximum":1e999999999},"f":{"type":"string","nullable":true},"g":{"minimum":1,"exclusiveMinimum":true}}}`)
	got := map[string]string{}
	for _, f := range s.Findings {
		got[f.Pointer] = f.Rule
	}

	want := map[string]string{
		"/$schema":                       "schema-unknown-draft",
		"/properties/a/type":             "schema-invalid-keyword",
		"/properties/b/$ref":             "schema-unresolved-ref",
		"/properties/c/pattern":          "schema-bad-pattern",
		"/properties/d":                  "schema-invalid-keyword",
		"/properties/e/maximum":          "schema-invalid-keyword",
		"/properties/f/nullable":         "schema-foreign-keyword",
		"/properties/g/exclusiveMinimum": "schema-foreign-keyword",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}

	found := problems(t, s, `{"a":"x","b":1,"d":1,"f":null,"g":1}`)
	if found != "/a: Must have at least 2 characters /g: Must be more than 1" || len(s.Rows()) != 7 {
		t.Errorf("got %q and %d rows", found, len(s.Rows()))
	}
}

func TestASchemaReadsNoFileAndMakesNoRequest(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("the schema caused a request")
	}))
	defer server.Close()

	file := filepath.Join(t.TempDir(), "s.json")
	if err := os.WriteFile(file, []byte(`false`), 0o600); err != nil {
		t.Fatal(err)
	}

	for _, address := range []string{server.URL, "file://" + filepath.ToSlash(file)} {
		for _, keyword := range []string{"$ref", "$dynamicRef", "$schema"} {
			s := schematest.Load(t, fmt.Sprintf(`{%q:%q}`, keyword, address))
			if got := problems(t, s, `1`); got != "" || len(s.Findings) != 1 {
				t.Errorf("%s %s: got %q, %v", keyword, address, got, s.Findings)
			}
		}
	}
}

func TestCostlySchemasAreStopped(t *testing.T) {
	for _, c := range []struct{ schema, value string }{
		{schematest.Doubling(`{"allOf":[NEXT,NEXT]}`), `"a"`},
		{schematest.Doubling(`{"anyOf":[NEXT,NEXT]}`), `1`},
		{`{"pattern":"^(a+)+$"}`, `"` + strings.Repeat("a", 60) + `!"`},
	} {
		if _, err := schematest.Load(t, c.schema).Validate(jsondoc.MustParse(c.value), nil); !errors.Is(err, schema.ErrTooCostly) {
			t.Errorf("%.60s: got %v", c.schema, err)
		}
	}

	if _, err := schematest.Load(t, `{"minimum":1}`).Validate(jsondoc.MustParse(`[1e999999999]`), nil); err == nil {
		t.Error("a huge number was checked")
	}

	wide := schematest.Load(t, schematest.Doubling(`{"properties":{"a":NEXT,"b":NEXT},"required":["a","b"]}`))
	if rows := len(wide.Rows()); rows != 5001 {
		t.Errorf("the table has %d rows", rows)
	}

	tooMany := jsondoc.MustParse(`{"allOf":[` + strings.Repeat("{},", 20_000) + `{}]}`)
	if _, err := schema.Load(tooMany); err == nil || !strings.Contains(err.Error(), "20,000 subschemas") {
		t.Errorf("past the limit: %v", err)
	}
}

func TestRows(t *testing.T) {
	s := schematest.Load(t, `{"required":["rooms"],"properties":{"price":{"type":["number","null"],"minimum":0,"description":"Per night"},
		"rooms":{"type":"array","minItems":1,"maxItems":4,"items":{"$ref":"#/$defs/Room"}}},
		"$defs":{"Room":{"properties":{"bed":{"enum":["king","twin"],"default":"king"},"next":{"$ref":"#/$defs/Room"}}}}}`)
	if diff := cmp.Diff([]schema.Row{
		{Name: "price", Type: "number or null", Rules: "≥ 0", Description: "Per night"},
		{Name: "rooms", Type: "list of Room", Rules: "1–4 items", Required: true},
		{Depth: 1, Name: "bed", Type: "one of 2", Rules: "king, twin, default king"},
		{Depth: 1, Name: "next", Type: "Room", Rules: "recursive"},
	}, s.Rows()); diff != "" {
		t.Error(diff)
	}
}

func TestConvert(t *testing.T) {
	const query = `{"type":"object","properties":{"query":{"type":"string"},"limit":{"type":"integer"}},"required":["query"]}`
	for _, c := range []struct {
		from     string
		notation schema.Notation
		want     string
	}{
		{query, schema.JSONSchema, query},
		{jsondoc.NewString(query).String(), schema.JSONSchema, query},
		{
			`[{"name":"query","type":"string","required":true},{"name":"limit","type":"int","required":false}]`,
			schema.ParameterList,
			query,
		},
		{`{"query":{"type":"string","required":true},"limit":{"type":"integer"}}`, schema.PropertyMap, query},
		{
			`{"type":"object","properties":{"query":{"type":"string","required":true},"limit":{"type":"integer"}}}`,
			schema.PropertyMap,
			query,
		},
		{
			`{"type":"string","tags":["string"],"day":"date"}`, schema.Shorthand,
			`{"type":"object","properties":{"type":{"type":"string"},"tags":{"type":"array","items":{"type":"string"}},"day":{"type":"string","format":"date"}}}`,
		},
		{`{"additionalProperties":{"type":"integer"}}`, schema.JSONSchema, `{"additionalProperties":{"type":"integer"}}`},
		{`{"title":"T","not":{"required":["a"]}}`, schema.JSONSchema, `{"title":"T","not":{"required":["a"]}}`},
		{
			`{"a":"string | null","b":"asc|desc","c":"The city","d":null}`, schema.Shorthand,
			`{"type":"object","properties":{"a":{"type":["string","null"]},` +
				`"b":{"type":"string","enum":["asc","desc"]},"c":{"type":"string","description":"The city"},"d":{}}}`,
		},
		{`{"temperature":0.2,"model":"large"}`, schema.NotASchema, ""},
		{`["a","b"]`, schema.NotASchema, ""},
	} {
		if got, notation := schema.Convert(jsondoc.MustParse(c.from), false); got.String() != c.want || notation != c.notation {
			t.Errorf("%s\n got %s: %s\nwant %s: %s", c.from, notation, got, c.notation, c.want)
		}
	}
}

func TestExamplesPassTheSchemaInferredFromThem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		examples := rapid.SliceOfN(schematest.Value(2), 1, 3).Draw(t, "examples")
		s, err := schema.Load(schema.Infer(examples))
		if err != nil {
			t.Fatal(err)
		}

		for _, example := range examples {
			if found, _ := s.Validate(example, nil); len(found) > 0 {
				t.Fatalf("%s: %v", example, found)
			}
		}
	})
}

func TestLeavingASecretOutMovesNothingElse(t *testing.T) {
	s := schematest.Load(t, `{"prefixItems":[{"type":"integer","format":"password"},{}]}`)
	if got := s.WithoutSecrets(jsondoc.MustParse(`[987654,"host"]`)).String(); got != `[null,"host"]` {
		t.Errorf("got %s", got)
	}
}

func TestSecretsAreFoundUnderAnyAlternative(t *testing.T) {
	s := schematest.Load(t, `{"properties":{"logins":{"items":{"oneOf":[{"properties":{"key":{"$ref":"#/$defs/p"}}},{"type":"string"}]}}},
		"$defs":{"p":{"format":"password"}}}`)
	if got := s.WithoutSecrets(jsondoc.MustParse(`{"logins":[{"key":"hunter2","user":"u"}]}`)).String(); got != `{"logins":[{"user":"u"}]}` {
		t.Errorf("got %s", got)
	}
}
