package sample_test

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"a2adesk/core/spec/schema"
	"a2adesk/core/spec/schema/sample"
	"a2adesk/core/testkit/schematest"
)

var today = time.Date(2027, 1, 2, 0, 0, 0, 0, time.UTC)

func TestSamplesValidate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		doc := schematest.Schema(3).Draw(t, "schema")
		s, err := schema.Load(doc)
		if err != nil || len(s.Findings) > 0 {
			t.Fatalf("%s: %v %v", doc, err, s)
		}

		value, err := sample.Generate(s, rapid.Uint64Range(0, 3).Draw(t, "seed"), today)
		if err != nil {
			t.Fatalf("%s: %v", doc, err)
		}
		if found, err := s.Validate(value, nil); len(found) > 0 || err != nil {
			t.Fatalf("%s gave %s: %v %v", doc, value, found, err)
		}
	})
}

func TestTheFirstSampleReadsWell(t *testing.T) {
	s := schematest.Load(t, `{"properties":{"city":{"examples":["Oslo"]},"from":{"format":"date"},"to":{"format":"date"},
		"n":{"type":"integer","default":0,"minimum":3},"fullName":{"type":"string"}}}`)

	const want = `{"city":"Oslo","from":"2027-01-09","to":"2027-01-12","n":3,"fullName":"Sample full name"}`
	if got, _ := sample.Generate(s, 0, today); got.String() != want {
		t.Errorf("got %s", got)
	}
}

func TestTheErrorNamesTheImpossibleField(t *testing.T) {
	s := schematest.Load(t, `{"required":["a"],"properties":{"a":{"type":"integer","minimum":2,"maximum":1}}}`)
	if _, err := sample.Generate(s, 0, today); err == nil || !strings.Contains(err.Error(), "/a") {
		t.Errorf("an impossible schema gave %v", err)
	}
}

func TestEnormousSamplesAreRefused(t *testing.T) {
	for _, text := range []string{
		schematest.Doubling(`{"properties":{"a":NEXT,"b":NEXT},"required":["a","b"]}`),
		`{"type":"array","minItems":1000000000}`,
		`{"type":"string","minLength":1000000000}`,
	} {
		if _, err := sample.Generate(schematest.Load(t, text), 0, today); err == nil {
			t.Error("an enormous sample was made")
		}
	}
}
