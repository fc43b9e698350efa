package team_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
	"a2adesk/core/team"
)

func object(properties string, required ...string) string {
	return `{"type":"object","properties":{` + properties + `},"required":` + jsondoc.NewStrings(required...).String() + `}`
}

const (
	city     = `"city":{"type":"string"}`
	password = `"key":{"type":"string","format":"password"}`
)

func TestAPlanIsCheckedAgainstTheCards(t *testing.T) {
	roster := rosterOf(t,
		&agent{Name: "Sky", Input: object(city + `,"days":{"type":"integer","maximum":14},"from":{"type":"integer"}`), Output: object(`"rain":{}`)},
		&agent{Name: "Inn", Input: object(city + `,"days":{"type":"integer"},"from":{"type":"string"},` + password)})
	const sky, inn = "agent: Sky, skill: work", "agent: Inn, skill: work"
	for _, c := range []struct{ steps, input, want string }{
		{"{" + sky + "}, {" + inn + ", take: {city: sky/rain}, when: sky/$state == failed}", `{"days":3}`, ""},
		{"", `{"from":"Oslo","Inn.days":30,"inn.key":"hunter22"}`, ""},
		{"{" + sky + ", input: {days: 3}}, {" + inn + "}", `{"days":30}`, ""},
		{"{id: a, ask: q, after: b}, {id: b, ask: q, when: a}, {id: c, ask: q}", "", "in a circle: a, b"},
		{"{id: a, ask: q, take: {x: a}}", "", "in a circle: a"},
		{"{id: a, ask: q}, {id: a, ask: q}", "", `"a" cannot be an id`},
		{"{id: a/b, ask: q}", "", `"a/b" cannot be an id`},
		{"{id: a}", "", "a: it needs either an agent or a question"},
		{"{agent: Sky, ask: q}", "", "either an agent or a question"},
		{"{agent: Sea}", "", `no member "Sea"`},
		{"{agent: Sky, skill: play}", "", `Sky has no skill "play"`},
		{"{agent: Sky, after: later}", "", `no step "later"`},
		{"{agent: Sky, delivery: push}", "", `does not offer the delivery "push"`},
		{"{agent: Sky, delivery: async}", "", `does not offer the delivery "async"`},
		{"{agent: Sky, followUp: Well}", "", "needs a time after which it is late"},
		{"{" + sky + ", input: {town: Oslo}}", "", `its input has no field "town", only city, days, from`},
		{"{" + sky + ", input: {days: 15}}", "", "/days"},
		{"{" + sky + "}, {" + inn + ", take: {town: sky}}", "", `its input has no field "town"`},
		{"{" + sky + "}, {" + inn + ", when: sky/snow}", "", `the result of sky has no field "snow", only rain`},
		{"{" + sky + "}, {ask: q, when: sky/rain is wet}", "", "is not a condition like"},
		{"{" + sky + "}, {ask: q, when: sky/rain == 1 and sky/rain}", "", "more than one test"},
		{"{" + sky + "}, {ask: q, when: sky/rain > wet}", "", "compares numbers"},
		{"", `{"town":"Oslo"}`, `No member's input has a field "town"`},
		{"", `{"city":3}`, "/city"},
		{"", `{"days":30}`, "sky: "},
		{"", `{"key":"hunter22"}`, `a password goes only to the member that is named with it, as in "Inn.key"`},
	} {
		t.Run(c.steps+c.input, func(t *testing.T) {
			plan := planOf(t, roster, c.steps, c.input)
			assertContains(t, explain(plan.Check(roster)), c.want)
		})
	}
}

func TestNobodyFits(t *testing.T) {
	roster := rosterOf(t, &agent{Name: "Sky"})
	plan := team.DraftPlan(team.Team{}, roster, "Write a poem", nil)
	if err := plan.Check(roster); err == nil || fault.From(err).Code != team.NoMatchingSkill || fault.From(err).Details[0] != "Sky: Sky" {
		t.Errorf("got %s", explain(err))
	}
}

func TestMembersGetNamesOfTheirOwn(t *testing.T) {
	cards := rosterOf(t, &agent{Name: "Inn"})
	roster := team.FetchRoster(t.Context(), []team.Member{{Agent: "a"}, {Agent: "b", Name: "inn"}, {Agent: "http://down.invalid/?api_key=hunter22"}},
		func(_ context.Context, s *team.Specialist) error {
			if len(s.Agent) > 1 {
				return errors.New("It is down")
			}
			s.Card = cards[0].Card
			return nil
		})

	assertEqual(t, "names", []string{"Inn 2", "inn", "down.invalid"}, []string{roster[0].Name, roster[1].Name, roster[2].Name})
	assertEqual(t, "overlaps", []string{"Inn 2 · Inn and inn · Inn overlap on: inn, job"}, roster.DescribeOverlaps(team.Team{}))
	plan := planOf(t, roster, "{agent: Weather}", "")
	assertContains(t, explain(plan.Check(roster)), `no member "Weather"`, "down.invalid: It is down")
}

func TestAStepWaitsForTheOneThatMakesWhatItRequires(t *testing.T) {
	const tag, desk = `"asset_tag":{"type":"string"}`, `"desk":{"type":"string"}`
	roster := rosterOf(t,
		&agent{Name: "Desks", Input: object(`"assetTag":{"type":"string"},`+city, "assetTag", "city"), Output: object(desk)},
		&agent{Name: "Kit", Input: object(city+","+desk, "desk"), Output: object(tag + "," + city)})
	takes := func(input string) string {
		plan := planOf(t, roster, "", input)
		assertContains(t, explain(plan.Check(roster)), "")
		return fmt.Sprint(plan.Steps[0].Take, plan.Steps[1].Take)
	}

	assertEqual(t, "with no circle, and nothing that is only echoed", "map[assetTag:kit/asset_tag] map[]", takes(""))
	assertEqual(t, "with the value given", "map[] map[desk:desks/desk]", takes(`{"assetTag":"A1"}`))

	plan := planOf(t, roster, "", "")
	preview := plan.Preview(roster)
	assertEqual(t, "gists", []string{"matched: job", "uses asset tag from Kit"}, []string{preview.DescribeStep(0), preview.DescribeStep(1)})
	assertEqual(t, "references", []team.Reference{"desks", "desks/desk", "desks/$text", "desks/$state"}, roster.SuggestReferences(&plan.Steps[0]))
}

func TestTheFormAsksForASharedFieldOnce(t *testing.T) {
	const login = `"login":{"type":"object","properties":{` + password + `}}`
	roster := rosterOf(t,
		&agent{Name: "Sky", Input: object(city + `,"check_in":{"type":"string","format":"date"},"from":{"type":"integer"},` + password + "," + login)},
		&agent{Name: "Inn", Input: `{"allOf":[{"$ref":"#/$defs/stay"}],"$defs":{"rooms":{"type":"integer","minimum":1},"stay":` +
			object(city+`,"checkIn":{"type":"string","format":"date"},"from":{"type":"string"},`+
				`"a/b c":{"$ref":"#/$defs/rooms"},`+password+","+login) + `}}`})

	fields := func(steps string) (names []string) {
		for _, m := range team.InputForm(planOf(t, roster, steps, "").Steps, roster).Get("properties").Members() {
			names = append(names, m.Key+": "+m.Value.Get("description").Str())
		}
		return names
	}

	assertEqual(t, "fields", []string{
		"city: For Sky, Inn", "check_in: For Sky, Inn", "Sky.from: For Sky", "Inn.from: For Inn", "Sky.key: For Sky", "Inn.key: For Inn",
		"Sky.login: For Sky", "Inn.login: For Inn", "a/b c: For Inn",
	}, fields(""))

	left := fields("{ask: q}, {agent: Sky, skill: work, input: {city: Oslo}, take: {check_in: person}}")
	assertEqual(t, "fields that are left", []string{"from: For Sky", "Sky.key: For Sky", "Sky.login: For Sky"}, left)
	assertEqual(t, "fields of no schema", nil, fields("{agent: Sky}"))

	steps := planOf(t, roster, "", "").Steps
	form, err := schema.Load(team.InputForm(steps, roster))
	if err != nil {
		t.Fatal(err)
	}

	problems, _ := form.Validate(jsondoc.MustParse(`{"city":"Oslo","a/b c":0,"Sky.from":1}`), nil)
	if len(problems) != 1 || problems[0].Pointer != "/a~1b c" {
		t.Errorf("the members' own rules found %v", problems)
	}

	assertEqual(t, "values within", `{"city":"Oslo"}`, team.FilterInput(jsondoc.MustParse(`{"city":"Oslo","a/b c":1}`), steps[:1], roster).String())
}
