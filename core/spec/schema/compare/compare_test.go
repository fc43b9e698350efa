package compare_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"a2adesk/core/spec/schema/compare"
	"a2adesk/core/testkit/schematest"
)

// The tests of package diff cover more cases, through the messages that it makes of them.
func TestSchemas(t *testing.T) {
	type difference struct {
		Kind   compare.Kind
		Path   string
		Detail string
	}

	tests := []struct {
		name   string
		source string
		target string
		want   []difference
	}{
		{
			name:   "annotations do not count",
			source: `{"type":"string","title":"A"}`,
			target: `{"type":"string","title":"B"}`,
		},
		{
			name:   "a wider target has no differences",
			source: `{"type":"integer","exclusiveMinimum":0}`,
			target: `{"type":"number","minimum":1}`,
		},
		{
			name:   "a lost choice",
			source: `{"enum":["a","b"]}`,
			target: `{"enum":["a"]}`,
			want:   []difference{{compare.ValuesAllowed, "", `"b"`}},
		},
		{
			name:   "a nested bound",
			source: `{"properties":{"rooms":{"items":{"properties":{"adults":{"maximum":9}}}}}}`,
			target: `{"properties":{"rooms":{"items":{"properties":{"adults":{"maximum":5}}}}}}`,
			want:   []difference{{compare.Constrained, "rooms[].adults", "be at most 5"}},
		},
		{
			name:   "breaking differences come first",
			source: `{"properties":{"a":{}}}`,
			target: `{"properties":{"a":false,"b":{}},"required":["c"]}`,
			want: []difference{
				{compare.FieldAllowed, "", "a"},
				{compare.FieldRequired, "", "c"},
				{compare.FieldUnnamed, "", "b"},
			},
		},
		{
			name:   "patterns cannot be compared",
			source: `{"pattern":"^a"}`,
			target: `{"pattern":"^b"}`,
			want:   []difference{{compare.Undecided, "", "its pattern has changed"}},
		},
	}

	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var got []difference
			for _, d := range compare.Schemas(schematest.Load(t, test.source), schematest.Load(t, test.target)) {
				got = append(got, difference{Kind: d.Kind, Path: d.Path(), Detail: d.Detail})
			}

			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestADifferencePointsIntoBothSchemas(t *testing.T) {
	source := schematest.Load(t, `{"items":{"type":"number"}}`)
	target := schematest.Load(t, `{"items":{"$ref":"#/$defs/N"},"$defs":{"N":{"maximum":5}}}`)

	diffs := compare.Schemas(source, target)
	if len(diffs) != 1 {
		t.Fatalf("got %+v", diffs)
	}

	wantSource := compare.Clause{Pointer: "/items"}
	wantTarget := compare.Clause{Pointer: "/$defs/N/maximum", Text: "5"}
	if diffs[0].Source != wantSource || diffs[0].Target != wantTarget {
		t.Errorf("got %+v", diffs[0])
	}
}
