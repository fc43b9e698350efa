package cardedit_test

import (
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/cardedit"
	"a2adesk/core/spec/form"
	"a2adesk/core/testkit/schematest"
)

func TestATripThroughTheFormChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		doc := rapid.SampledFrom(cardedit.Templates()).Draw(t, "template").Doc
		skills := make([]*jsondoc.Value, rapid.IntRange(0, 25).Draw(t, "skills"))
		odd := schematest.Value(2).Draw(t, "unknown")
		for i := range skills {
			skills[i] = doc.At("/skills/0").With("x-place", jsondoc.NewInt(i)).With("inputSchema", odd)
		}

		members := doc.With("skills", jsondoc.NewArray(skills...)).With("x-own", odd).Members()
		review := cardedit.Check(jsondoc.NewObject(rapid.Permutation(members).Draw(t, "order")...).String())
		for _, page := range cardedit.FormPages(review.Doc) {
			filled := form.New(review.Form)
			filled.Load(page.Doc(), nil)
			if got := page.Merge(filled.Snapshot().Value).String(); got != review.Doc.String() {
				t.Fatalf("%s became\n%s", review.Doc, got)
			}
		}
	})
}
