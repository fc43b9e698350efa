package team_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/schema"
	"a2adesk/core/team"
	"a2adesk/core/testkit/teamtest"
)

func TestADataPartGoesOnlyWhereTheSchemaCanBeFilled(t *testing.T) {
	const days = `"days":{"type":"integer","title":"Nights"}`
	for _, c := range []struct{ name, schema, input, want string }{
		{"no schema", "", "", "Do the job"},
		{"no values", object(city), "", "Do the job"},
		{"all that is required", object(city+","+days, "city"), `{"City":"Oslo"}`, `Do the job | {"city":"Oslo"}`},
		{"too little", object(city+","+days, "city"), `{"days":2}`, "Do the job\n\nNights: 2"},
		{"its own before the shared", object(city), `{"city":"Oslo","Inn.city":"Rome"}`, `Do the job | {"city":"Rome"}`},
		{"a field for the request", object(`"query":{"type":"string"}`, "query"), "", `Do the job | {"query":"Do the job"}`},
		{"a required default", object(city+`,"n":{"default":2}`, "n"), `{"city":"Oslo"}`, `Do the job | {"city":"Oslo","n":2}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			inn := &agent{Name: "Inn", Input: c.schema}
			f := newFixture(t, inn)
			f.await(f.start("", c.input), "completed: inn completed")
			assertReceived(t, inn, c.want)
			assertEqual(t, "metadata", `{"skillId":"work"}`, inn.Messages()[0].Metadata)
		})
	}
}

// stored returns all that the store holds of teams' runs and of their steps' runs.
func (f *fixture) stored() string {
	f.reopen()
	var record []byte
	for _, key := range f.storedKeys() {
		value, err := f.store.Bucket("team-runs").Get(key)
		f.must(err)
		record = append(record, value...)
	}

	summaries, _ := f.runs.List(100, nil)
	for _, summary := range summaries {
		record = append(record, summary.Title...)
		f.must(run.EachEntry(f.store, summary.ID, func(entry timeline.Entry) error {
			record = append(record, entry.Raw...)
			return nil
		}))
	}

	return string(record)
}

func TestAPasswordIsNeitherStoredNorSentAsText(t *testing.T) {
	bank := &agent{Name: "Bank", Input: object(city+","+password, "city"), Turns: turns{teamtest.Says("Your key is hunter22")}}
	tooLarge := object(password + `,"x":{"allOf":[{}` + strings.Repeat(",{}", limit.Subschemas) + `]}`)
	odd := &agent{Name: "Odd", Input: tooLarge}
	f := newFixture(t, bank, odd)
	const steps = `{id: full, agent: Bank, skill: work, input: {city: Oslo, key: hunter22}}, {id: short, agent: Bank, skill: work},
		{id: odd, agent: Odd, skill: work, input: {key: hunter22}}, {ask: Go on}, {id: later, agent: Bank, skill: work, input: {city: Rome}, after: person}`
	r := f.start(steps, `{"Bank.key":"hunter22"}`)
	view := awaitIdle(t, r)
	assertContains(t, view.Steps[1].Note, "a password is never sent as text")
	saved := team.Team{Name: "T"}.WithPlan(planOf(t, f.roster, steps, ""), f.roster).YAML()
	for what, text := range map[string]string{"answer": view.Markdown(), "store": f.stored(), "saved team": saved} {
		if strings.Contains(text, "hunter22") || !strings.Contains(text, "Bank") {
			t.Errorf("the %s is %s", what, text)
		}
	}

	assertReceived(t, odd)

	r = f.restart(r)
	r.Answer("person", "Yes")
	assertContains(t, awaitIdle(t, r).Steps[4].Note, "was not kept when A2A Desk closed")
	assertReceived(t, bank, `Do the job | {"city":"Oslo","key":"hunter22"}`)
}

func TestAMemberThatWasDownGetsItsDataWhenRetried(t *testing.T) {
	for name, c := range map[string]struct{ steps, input string }{
		"from the cards": {"", `{"city":"Oslo","Bank.key":"hunter22"}`},
		"from the steps": {"{agent: Sky}, {agent: Bank, skill: work, input: {key: hunter22}}", `{"city":"Oslo"}`},
	} {
		t.Run(name, func(t *testing.T) {
			sky := &agent{Name: "Sky"}
			bank := &agent{Name: "Bank", Input: object(city + "," + password)}
			f := newFixture(t, sky, bank)
			whole := f.roster
			f.roster = team.FetchRoster(t.Context(), []team.Member{whole[0].Member, whole[1].Member}, func(_ context.Context, s *team.Specialist) error {
				if s.Name == "Bank" {
					return errors.New("It is down")
				}
				s.Card = whole[0].Card
				return nil
			})

			r := f.start(c.steps, c.input)
			view := f.await(r, "partial: sky completed, bank failed")
			assertEqual(t, "what is missing", []string{"Bank (failed): It is down"}, view.DescribeMissing())
			if record, _ := f.store.Bucket("team-runs").Get(r.ID); strings.Contains(string(record), "hunter22") {
				t.Errorf("stored %s", record)
			}

			r.Retry("bank", whole)
			f.await(r, "completed: sky completed, bank completed")
			assertReceived(t, bank, `Do the job | {"city":"Oslo","key":"hunter22"}`)
			assertReceived(t, sky, "Do the job")
		})
	}
}

func TestATeamSendsWhatASchemaAcceptsHoweverItIsWritten(t *testing.T) {
	stay := object(city, "city")
	kindIs := func(kind string) string { return `"kind":{"const":"` + kind + `"}` }
	tagged := `{"oneOf":[` + object(kindIs("code")+`,"code":{}`, "kind", "code") + `,` + object(kindIs("city")+","+city, "kind", "city") + `]}`

	for name, c := range map[string]struct{ schema, input string }{
		"a union":            {`{"oneOf":[` + stay + `,` + object(`"code":{}`, "code") + `]}`, `{"city":"Oslo"}`},
		"a tagged union":     {tagged, `{"city":"Oslo","kind":"city"}`},
		"a union in a union": {`{"anyOf":[{"anyOf":[` + stay + `,{"type":"string"}]},{"type":"null"}]}`, `{"city":"Oslo"}`},
		"an anchor":          {`{"$ref":"#Stay","$defs":{"Stay":{"$anchor":"Stay",` + stay[1:] + `}}`, `{"city":"Oslo"}`},
		"an escaped pointer": {`{"$ref":"#/$defs/Page%5BStay%5D","$defs":{"Page[Stay]":` + stay + `}}`, `{"city":"Oslo"}`},
		"an id":              {`{"$ref":"stay.json","$defs":{"s":{"$id":"stay.json",` + stay[1:] + `}}`, `{"city":"Oslo"}`},
		"a condition":        {`{"properties":{"abroad":{}},"if":{"required":["abroad"]},"then":` + stay + `}`, `{"abroad":true,"city":"Oslo"}`},
		"a required name":    {`{"type":"object","required":["city"]}`, `{"city":"Oslo"}`},
		"a map":              {`{"type":"object","additionalProperties":{"type":"string"}}`, `{"city":"Oslo"}`},
	} {
		t.Run(name, func(t *testing.T) {
			inn := &agent{Name: "Inn", Input: c.schema}
			f := newFixture(t, inn)

			f.await(f.start("", c.input), "completed: inn completed")
			assertReceived(t, inn, "Do the job | "+c.input)

			if merged := team.InputForm(planOf(t, f.roster, "", "").Steps, f.roster); merged != nil {
				form, err := schema.Load(merged)
				f.must(err)

				problems, err := form.Validate(jsondoc.MustParse(c.input), nil)
				if len(problems) > 0 || err != nil || len(form.Findings) > 0 {
					t.Errorf("the team's form has %v, and finds %v (%v)", form.Findings, problems, err)
				}
			}
		})
	}
}

func TestAnOpenSchemaGetsNoValueThatIsMeantForAnotherMember(t *testing.T) {
	bank := &agent{Name: "Bank", Input: object(city + "," + password)}
	notes := &agent{Name: "Notes", Input: `{"type":"object"}`}
	f := newFixture(t, bank, notes)

	const steps = `{agent: Bank, skill: work}, {agent: Notes, skill: work}`
	f.await(f.start(steps, `{"Bank.key":"hunter22","city":"Oslo","mood":"good","Notes.page":2}`), "completed: bank completed, notes completed")
	assertReceived(t, notes, `Do the job | {"mood":"good","page":2}`)

	mistyped := planOf(t, f.roster, steps, `{"Bank.kye":"hunter22"}`)
	assertContains(t, explain(mistyped.Check(f.roster)), `No member's input has a field "Bank.kye"`)
}
