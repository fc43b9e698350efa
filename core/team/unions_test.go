package team_test

import (
	"testing"

	"a2adesk/core/spec/form"
	"a2adesk/core/spec/schema"
	"a2adesk/core/team"
	"a2adesk/core/testkit/schematest"
)

func TestAMemberGetsTheTagThatItsValuesImply(t *testing.T) {
	for _, style := range schematest.UnionStyles {
		t.Run(style, func(t *testing.T) {
			doc := schematest.NewUnion(style, "cat", "dog").Doc
			atRoot := doc.At("/properties/pet").With("$defs", doc.Get("$defs"))
			nested := &agent{Name: "Nested", Input: doc.String()}
			flat := &agent{Name: "Flat", Input: atRoot.String()}
			f := newFixture(t, nested, flat)

			const steps = `{agent: Nested, skill: work}, {agent: Flat, skill: work}`
			f.await(f.start(steps, `{"pet":{"dogSize":2},"dogSize":3}`), "completed: nested completed, flat completed")
			assertReceived(t, nested, `Do the job | {"pet":{"dogSize":2,"kind":"dog"}}`)
			assertReceived(t, flat, `Do the job | {"dogSize":3,"kind":"dog"}`)

			merged, err := schema.Load(team.InputForm(planOf(t, f.roster, steps, "").Steps, f.roster))
			f.must(err)
			assertEqual(t, "findings", 0, len(merged.Findings))

			filled := form.New(merged)
			filled.Root.Children[0].Choose(1)
			assertEqual(t, "the form's value", `{"pet":{"kind":"dog"}}`, filled.Snapshot().Value.String())
			assertEqual(t, "problems", 0, len(filled.Snapshot().Check()))
		})
	}
}

func TestAReadOnlyFieldIsFilledOnlyByItsMembersName(t *testing.T) {
	inn := &agent{Name: "Inn", Input: object(city+`,"id":{"type":"integer","readOnly":true}`, "city", "id")}
	bank := &agent{Name: "Bank", Input: object(`"id":{"type":"integer"}`)}
	f := newFixture(t, inn, bank)

	const steps = `{agent: Inn, skill: work}, {agent: Bank, skill: work}`
	merged := team.InputForm(planOf(t, f.roster, steps, "").Steps, f.roster)
	assertEqual(t, "who is given the id", "For Bank", merged.At("/properties/id/description").Str())

	f.await(f.start(steps, `{"city":"Oslo","id":1}`), "completed: inn completed, bank completed")
	f.await(f.start(steps, `{"city":"Oslo","Inn.id":2}`), "completed: inn completed, bank completed")
	assertReceived(t, inn, `Do the job | {"city":"Oslo"}`, `Do the job | {"city":"Oslo","id":2}`)
}
