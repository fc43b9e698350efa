package contract

import (
	"slices"
	"testing"

	"a2adesk/core/testkit/schematest"
)

func TestEveryValidCaseHasItsUnionsTag(t *testing.T) {
	for _, style := range schematest.UnionStyles {
		union := schematest.NewUnion(style, "cat", "dog")
		cases, err := generate(load(t, union.Doc.String()), []string{`{"pet":{"dogSize":4}}`}, 1, 50, today)
		if err != nil {
			t.Fatal(style, err)
		}

		var tags []string
		for _, c := range cases {
			if c.Kind != Invalid {
				tags = append(tags, c.Input.At("/pet/kind").Str())
			}
		}

		slices.Sort(tags)
		if !slices.Equal(slices.Compact(tags), union.Tags) {
			t.Errorf("%s: the tags are %q, in %q", style, tags, lines(cases))
		}
	}
}

func TestNoCaseHasOrMissesAReadOnlyField(t *testing.T) {
	s := load(t, `{"properties":{"id":{"type":"integer","readOnly":true},"name":{"type":"string"}},"required":["id","name"]}`)
	cases, err := generate(s, []string{`{"id":1,"name":"a"}`}, 1, 50, today)
	if err != nil || len(cases) < 3 {
		t.Fatal(err, lines(cases))
	}

	for _, c := range cases {
		if c.Input.Get("id") != nil || c.Pointer == "/id" {
			t.Errorf("%s: %s", c.Title, c.Input)
		}
	}
}
