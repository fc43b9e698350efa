package contract

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/schema"
	"a2adesk/core/testkit/schematest"
)

var today = time.Date(2027, 1, 5, 0, 0, 0, 0, time.UTC)

func load(t rapid.TB, text string) *schema.Schema {
	t.Helper()

	s, err := schema.Load(jsondoc.MustParse(text))
	if err != nil {
		t.Fatal(err)
	}

	return s
}

// planFor plans the inputs for a schema.
func planFor(t rapid.TB, text string, seed uint64, examples ...string) skillPlan {
	t.Helper()

	m, err := newModel(context.Background(), load(t, text), examples, seed, today)
	if err != nil {
		t.Fatal(err)
	}

	return m.plan()
}

func withField(field string) string {
	return `{"type":"object","required":["f"],"properties":{"f":` + field + `}}`
}

func (p skillPlan) validInputs() []*jsondoc.Value {
	var inputs []*jsondoc.Value
	for _, r := range p.rows {
		inputs = append(inputs, r.input())
	}

	return inputs
}

func (p skillPlan) invalidTitles() []string {
	var titles []string
	for _, c := range p.invalid {
		titles = append(titles, c.title)
	}

	return titles
}

// has reports whether a valid input has values at some pointers. They alternate, and an empty text is no value.
func (p skillPlan) has(pointersAndValues ...string) bool {
	return slices.ContainsFunc(p.validInputs(), func(input *jsondoc.Value) bool {
		for pair := range slices.Chunk(pointersAndValues, 2) {
			if input.At(pair[0]).String() != pair[1] {
				return false
			}
		}

		return true
	})
}

func TestEachConstraintIsBrokenAlone(t *testing.T) {
	for field, want := range map[string][]string{
		`{"type":"integer","minimum":1,"maximum":30,"default":2}`: {
			"f = 0, below the minimum of 1", "f = 31, above the maximum of 30",
			"f = 2.5, between the numbers that are allowed",
		},
		`{"type":"number","exclusiveMinimum":0}`: {"f = 0, at the minimum of 0, which is exclusive"},
		`{"type":"integer","multipleOf":4}`:      {"f = 5, between the numbers that are allowed"},
		`{"type":"string","minLength":2,"maxLength":3}`: {
			"f has 1 character, below the minimum of 2", "f has 4 characters, above the maximum of 3",
		},
		`{"type":"string","pattern":"^[A-Z]{3}$","examples":["USD"]}`: {
			`f = "!SD", which breaks the pattern`, `f = "USDD", which goes on after the pattern`,
		},
		`{"type":"string","format":"date"}`: {
			`f = "not valid (", which is not a valid date`, `f = "2027-02-30", a day that does not exist`,
		},
		`{"type":"string","format":"password","pattern":"^S"}`: {"f = a password, which breaks the pattern"},
		`{"enum":["a","b"]}`:                    {`f = "not-a-choice", which is not one of the choices`},
		`{"type":"string","not":{"const":"x"}}`: {"f is what the schema rules out"},
		`{"type":"array","uniqueItems":true,"maxItems":2}`: {
			"f has 3 items, above the maximum of 2", "f has the same item twice",
		},
		`{"type":"array","items":{"type":"number","maximum":5}}`: {
			"f/0 = 5.1, above the maximum of 5", "f has a valid item, and then a wrong one",
		},
		`{"type":"array","contains":{"const":1},"maxContains":1}`: {
			"f lacks the item that it must contain", "f has too many of the item that it must contain",
		},
		`{"type":"object","properties":{"g":{}},"required":["g"],"additionalProperties":false}`: {
			"f/g is left out, though required", "f/unknownField is added, though the schema forbids other fields",
		},
		`{"type":"object","minProperties":1,"maxProperties":2,"propertyNames":{"pattern":"^[a-z0-9]+$"}}`: {
			"f has a name that is not allowed", "f has 0 fields, below the minimum of 1",
			"f has 3 fields, above the maximum of 2",
		},
		`{"properties":{"a":{},"b":{}},"dependentRequired":{"a":["b"]}}`: {"f/b is left out, though required"},
		`{"properties":{"a":{},"b":{}},"not":{"required":["a","b"]}}`:    {"f is what the schema rules out"},
		`{"properties":{"a":{}},"patternProperties":{"^x-1$":{"type":"number","maximum":3}}}`: {
			"f/x-1 = 3.1, above the maximum of 3",
		},
		`{"anyOf":[{"type":"boolean"},{"type":"string","maxLength":1}]}`: {"f has 2 characters, above the maximum of 1"},
	} {
		got := slices.DeleteFunc(planFor(t, withField(field), 1).invalidTitles(), func(title string) bool {
			isOfAnyField := strings.HasSuffix(title, "of the wrong type") || strings.HasSuffix(title, "cannot be null")
			isConvertible := strings.Contains(title, ", written as ") || strings.HasSuffix(title, "letter case")
			return isOfAnyField || isConvertible || title == "f is left out, though required"
		})

		slices.Sort(got)
		slices.Sort(want)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", field, diff)
		}
	}
}

func TestEachFieldGetsTheValuesThatMatter(t *testing.T) {
	for field, want := range map[string][]string{
		`{"type":"integer","minimum":-7,"maximum":30}`:        {"-7", "30", "0", "-3"},
		`{"type":"number","exclusiveMinimum":0}`:              {"0.1", "1.37", "1000.1"},
		`{"type":"number","multipleOf":0.25,"maximum":2}`:     {"2", "0.25"},
		`{"type":["boolean","null"]}`:                         {"true", "false", "null"},
		`{"enum":["a",2,null]}`:                               {`"a"`, "2", "null"},
		`{"type":"string","maxLength":3}`:                     {`""`, `"Zoë"`, `"🙂"`, `"'"`, `"a\nb"`, `"ééé"`},
		`{"type":"string","format":"date"}`:                   {`"2028-02-29"`, `"2027-12-31"`},
		`{"type":"string","pattern":"^[A-Za-z' ]+$"}`:         {`"O'Brien"`},
		`{"type":"array","maxItems":3,"items":{"const":1}}`:   {"[]", "[1]", "[1,1,1]"},
		`{"uniqueItems":true,"items":{"enum":["a","b","c"]}}`: {"[]", `["a"]`},
		`{"oneOf":[{"type":"boolean"},{"type":"integer"}]}`:   {"false", "0"},
	} {
		plan := planFor(t, withField(field), 1)
		for _, value := range want {
			if !plan.has("/f", value) {
				t.Errorf("%s: no input has %s, among %s", field, value, plan.validInputs())
			}
		}
	}
}

func TestEveryNumberOfASmallRangeIsTried(t *testing.T) {
	plan := planFor(t, `{"properties":{"a":{"type":"integer","minimum":-5,"maximum":40},
		"b":{"type":"number","multipleOf":0.5,"minimum":0,"maximum":20},
		"c":{"type":"integer","minimum":1,"maximum":9999}}}`, 1)

	for i := range 41 {
		if !plan.has("/a", fmt.Sprint(i)) || !plan.has("/b", fmt.Sprint(float64(i)/2)) {
			t.Errorf("step %d is missing", i)
		}
	}

	for _, round := range []string{"2", "10", "50", "100", "300", "1000"} {
		if !plan.has("/c", round) {
			t.Errorf("no input has c = %s", round)
		}
	}
}

func TestADateFallsInEveryMonthAndOnEveryWeekday(t *testing.T) {
	seen := map[string]bool{}
	for _, input := range planFor(t, withField(`{"type":"string","format":"date"}`), 1).validInputs() {
		date, _ := leadingDate(input.Get("f").Str())
		seen[date.Month().String()] = true
		seen[date.Weekday().String()] = true
	}

	if len(seen) != 12+7 {
		t.Errorf("got only %v", seen)
	}
}

func TestInputsThatAreSentAnywayHaveTheTriplesOfEnums(t *testing.T) {
	const letter = `{"enum":["a","b","c","d"]}`
	plan := planFor(t, `{"required":["x","y","z"],"properties":{"x":`+letter+`,"y":`+letter+`,"z":`+letter+`,
		"name":{"type":"string"},"note":{"type":"string"},"count":{"type":"integer","minimum":1,"maximum":90}}}`, 1)

	seen := map[string]bool{}
	for _, input := range plan.validInputs() {
		seen[fmt.Sprint(input.Get("x"), input.Get("y"), input.Get("z"))] = true
	}

	if len(seen) != 4*4*4 {
		t.Errorf("%d inputs have %d triples", len(plan.rows), len(seen))
	}
}

func TestConditionsAreMetAtTheirBoundsAndBroken(t *testing.T) {
	plan := planFor(t, `{"type":"object","required":["paper","copies"],
		"properties":{"paper":{"enum":["plain","card"]},"copies":{"type":"integer","minimum":1,"maximum":500},
			"rush":{"type":"boolean"}},
		"allOf":[
			{"if":{"properties":{"paper":{"const":"card"}}},"then":{"properties":{"copies":{"maximum":200}}}},
			{"if":{"properties":{"paper":{"const":"card"},"rush":{"const":false}},"required":["rush"]},
				"then":{"required":["day"],"properties":{"day":{"type":"integer","minimum":1,"maximum":7}}}}]}`, 1)

	for _, want := range [][]string{
		{"/paper", `"card"`, "/copies", "200"},
		{"/paper", `"plain"`, "/copies", "500"},
		{"/paper", `"card"`, "/rush", "false"},
		{"/day", "7"},
	} {
		if !plan.has(want...) {
			t.Errorf("no input has %s", want)
		}
	}

	for _, want := range []string{
		"copies = 201, above the maximum of 200",
		"copies = 501, above the maximum of 500",
		"day = 8, above the maximum of 7",
		"day is left out, though required",
	} {
		if !slices.Contains(plan.invalidTitles(), want) {
			t.Errorf("%q is not among %q", want, plan.invalidTitles())
		}
	}
}

func TestWhatCannotBeTriedIsNamed(t *testing.T) {
	plan := planFor(t, `{"properties":{"note":{"type":"string","maxLength":1000000},
		"code":{"type":"string","pattern":"^[a-z]{2}$","maxLength":2}}}`, 1)

	got := fmt.Sprint(plan.model.omissions, plan.unbroken)
	for _, want := range []string{"note has 1,000,000 characters", "code has 3 characters, above the maximum of 2"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in %s", want, got)
		}
	}
}

func TestFieldsTakeTurnsAtBeingWrong(t *testing.T) {
	const number = `{"type":"integer","minimum":0,"maximum":9}`
	plan := planFor(t, `{"properties":{"a":`+number+`,"b":`+number+`,"c":`+number+`}}`, 1)

	for i, c := range plan.invalid {
		if want := []string{"/a", "/b", "/c"}[i%3]; c.pointer != want {
			t.Fatalf("got %q", plan.invalidTitles())
		}
	}
}

func TestARangeNeverEndsBeforeItStarts(t *testing.T) {
	plan := planFor(t, `{"required":["end_date","start_date","maxPrice","minPrice"],"properties":{
		"end_date":{"type":"string","format":"date"},"start_date":{"type":"string","format":"date"},
		"maxPrice":{"type":"integer","minimum":0,"maximum":500,"default":100},
		"minPrice":{"type":"integer","minimum":0,"maximum":500,"default":10}}}`, 1)

	for _, in := range plan.validInputs() {
		datesAreReversed := in.Get("end_date").Str() <= in.Get("start_date").Str()
		if datesAreReversed || floatOf(in.Get("maxPrice")) < floatOf(in.Get("minPrice")) {
			t.Error(in)
		}
	}

	if !plan.has("/minPrice", "500") || !plan.has("/maxPrice", "0") {
		t.Errorf("a limit is missing from %s", plan.validInputs())
	}
}

func TestASkillsOwnExampleIsTheStartingPoint(t *testing.T) {
	const quote = `{"required":["isin"],"properties":{"isin":{"type":"string"},"note":{"type":"string"}}}`
	inputs := planFor(t, quote, 1, "Quote me", `{"isin":5}`, `{"isin":"US0378331005"}`).validInputs()

	if got := fmt.Sprint(inputs[:2]); got != `[{"isin":"US0378331005"} {"isin":"US0378331005","note":"Sample note"}]` {
		t.Error(got)
	}
}

func TestThereIsNoModelWithoutASmallValidInput(t *testing.T) {
	for _, text := range []string{
		`false`,
		`{"type":"integer","minimum":2,"maximum":1}`,
		`{"type":"string","minLength":1000000}`,
	} {
		if _, err := newModel(t.Context(), load(t, text), nil, 1, today); err == nil {
			t.Errorf("%s has a model", text)
		}
	}
}

func TestEveryValidInputHasItsUnionsTag(t *testing.T) {
	for _, style := range schematest.UnionStyles {
		union := schematest.NewUnion(style, "cat", "dog")

		var tags []string
		for _, input := range planFor(t, union.Doc.String(), 1, `{"pet":{"dogSize":4}}`).validInputs() {
			tags = append(tags, input.At("/pet/kind").Str())
		}

		slices.Sort(tags)
		if !slices.Equal(slices.Compact(tags), union.Tags) {
			t.Errorf("%s: the tags are %q", style, tags)
		}
	}
}

func TestNoInputHasOrMissesAReadOnlyField(t *testing.T) {
	plan := planFor(t, `{"required":["id","name"],
		"properties":{"id":{"type":"integer","readOnly":true},"name":{"type":"string"}}}`, 1, `{"id":1,"name":"a"}`)

	inputs := plan.validInputs()
	for _, c := range plan.invalid {
		inputs = append(inputs, c.input)
	}

	if len(plan.invalid) == 0 || strings.Contains(fmt.Sprint(inputs, plan.invalidTitles()), `id"`) {
		t.Error(inputs)
	}
}

// verify holds a plan's inputs to the schema.
func verify(t rapid.TB, plan skillPlan) {
	t.Helper()

	expect := func(input *jsondoc.Value, problemCount int) {
		problems, err := plan.model.schema.Validate(input, nil)
		if err != nil || len(problems) != problemCount || len(input.String()) > maxInputBytes {
			t.Fatalf("%s should have %d problems, and has %v %v", input, problemCount, problems, err)
		}
	}

	for _, input := range plan.validInputs() {
		expect(input, 0)
	}
	for _, c := range plan.invalid {
		expect(c.input, 1)
	}

	for _, c := range plan.model.choices {
		if !slices.ContainsFunc(plan.rows, func(r row) bool { return r.has(c) }) {
			t.Fatalf("no input has %s", c.describe())
		}
	}
}

func TestEveryInputIsWhatItClaims(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := schematest.Schema(3).Draw(t, "schema").String()
		seed := rapid.Uint64().Draw(t, "seed")

		plan := planFor(t, text, seed)
		verify(t, plan)

		again := planFor(t, text, seed)
		describe := func(p skillPlan) string { return fmt.Sprint(p.validInputs(), p.invalidTitles()) }
		if describe(again) != describe(plan) {
			t.Fatal("the same seed gave other inputs")
		}
	})
}

// TestEveryPairIsInFewInputs works out the pairs from the schema's text, and not from the model.
func TestEveryPairIsInFewInputs(t *testing.T) {
	kinds := map[string][]string{
		`{"type":"boolean"}`:                                {"true", "false"},
		`{"enum":["a","b","c","d","e"]}`:                    {`"a"`, `"b"`, `"c"`, `"d"`, `"e"`},
		`{"enum":[1,2,null]}`:                               {"1", "2", "null"},
		`{"type":"integer","minimum":3,"maximum":90}`:       {"3", "90"},
		`{"type":"array","maxItems":2,"items":{"const":1}}`: {"[]", "[1,1]"},
		`{"type":"string","maxLength":3}`:                   {`""`, `"Zoë"`, `"🙂"`, `"'"`, `"a\nb"`},
	}
	names := slices.Sorted(maps.Keys(kinds))

	rapid.Check(t, func(t *rapid.T) {
		valuesByPointer := map[string][]string{}
		var outer, inner []string
		for i, kind := range rapid.SliceOfN(rapid.SampledFrom(names), 2, 7).Draw(t, "fields") {
			pointer := fmt.Sprint("/f", i)
			property := fmt.Sprintf(`"f%d":%s`, i, kind)

			if rapid.Bool().Draw(t, "is nested") {
				pointer = "/inner" + pointer
				inner = append(inner, property)
			} else {
				outer = append(outer, property)
			}
			valuesByPointer[pointer] = append(slices.Clip(kinds[kind]), "")
		}

		outer = append(outer, `"inner":{"type":"object","properties":{`+strings.Join(inner, ",")+`}}`)
		plan := planFor(t, `{"properties":{`+strings.Join(outer, ",")+`}}`, rapid.Uint64().Draw(t, "seed"))

		seen := map[string]bool{}
		for _, input := range plan.validInputs() {
			for a := range valuesByPointer {
				for b := range valuesByPointer {
					seen[fmt.Sprint(a, input.At(a).String(), b, input.At(b).String())] = true
				}
			}
		}

		for a, valuesOfA := range valuesByPointer {
			for b, valuesOfB := range valuesByPointer {
				for _, valueA := range valuesOfA {
					for _, valueB := range valuesOfB {
						if a != b && !seen[fmt.Sprint(a, valueA, b, valueB)] {
							t.Fatalf("no input has %s = %s and %s = %s", a, valueA, b, valueB)
						}
					}
				}
			}
		}

		// No slot has more than 8 paired choices, so 64 inputs may be needed. All combinations would be millions.
		// The 88 numbers of the range may take a few more.
		if len(plan.rows) > 180 {
			t.Fatalf("it took %d inputs", len(plan.rows))
		}
	})
}

func TestPublicCards(t *testing.T) {
	_, files := schematest.PublicCards(t)

	var calls []int
	for _, file := range files {
		data, _ := os.ReadFile(file)
		c, err := card.Read(card.Source{Data: data})
		if err != nil {
			t.Fatal(err)
		}

		for _, plan := range planSkills(t.Context(), c, Options{Seed: 1}) {
			switch {
			case plan.model != nil:
				verify(t, plan)
				calls = append(calls, plan.calls())
			case !plan.hasNoSchema && plan.skill.Input.Doc != nil:
				t.Errorf("%s, %s: %s", file, plan.skill.ID, plan.skipReason)
			}
		}
	}

	slices.Sort(calls)
	t.Logf("%d skills: median %d calls, most %d", len(calls), calls[len(calls)/2], calls[len(calls)-1])
}

func BenchmarkPlan(b *testing.B) {
	for _, count := range []int{10, 1000} {
		fields := make([]string, count)
		for i := range fields {
			fields[i] = fmt.Sprintf(`"f%d":{"type":"string","maxLength":40}`, i)
		}

		text := `{"required":["f0"],"properties":{` + strings.Join(fields, ",") + `}}`
		b.Run(fmt.Sprint(count, " fields"), func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(float64(planFor(b, text, 1).calls()), "calls")
			}
		})
	}
}

func TestAWideSchemaIsCutOffAndSaysWhere(t *testing.T) {
	fields := make([]string, maxSlots+10)
	for i := range fields {
		fields[i] = fmt.Sprintf(`"f%d":{"type":"boolean"}`, i)
	}

	m, err := newModel(t.Context(), load(t, `{"properties":{`+strings.Join(fields, ",")+`}}`), nil, 1, today)
	if err != nil {
		t.Fatal(err)
	}

	if got := m.minimal.input().String(); got != "{}" || len(m.omissions) != 11 || m.omissions[10].title != "f209" {
		t.Errorf("the smallest input is %s, without %v", got, m.omissions)
	}
}
