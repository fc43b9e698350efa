package contract

import (
	"fmt"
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

func lines(cases []Case) []string {
	var all []string
	for _, c := range cases {
		all = append(all, string(c.Kind)+": "+c.Title)
	}
	return all
}

func TestEachRuleOfAFieldGetsItsCases(t *testing.T) {
	for field, want := range map[string][]string{
		`{"type":"integer","minimum":1,"maximum":30,"default":2}`: {
			"boundary: f = 1, at the minimum of 1", "boundary: f = 30, at the maximum of 30",
			`invalid: f = "wrong type", of the wrong type`,
			"invalid: f = 0, below the minimum of 1", "invalid: f = 31, above the maximum of 30",
			"invalid: f = 2.5, between the numbers that are allowed",
		},
		`{"type":"number","exclusiveMinimum":0,"maximum":9007199254740991}`: {
			"boundary: f = 0.1, just above the minimum of 0", `invalid: f = "wrong type", of the wrong type`,
			"invalid: f = 0, at the minimum of 0, which is exclusive",
		},
		`{"type":["string","null"],"minLength":2,"maxLength":1000000}`: {
			"valid: f = null", "boundary: f has 2 characters, the minimum",
			`invalid: f = {"wrong":"type"}, of the wrong type`, "invalid: f has 1 character, below the minimum of 2",
		},
		`{"type":"string","pattern":"^[A-Z]{3}$","examples":["USD"]}`: {
			`invalid: f = {"wrong":"type"}, of the wrong type`, `invalid: f = "!SD", which breaks the pattern`,
		},
		`{"type":"string","format":"email"}`: {
			`invalid: f = {"wrong":"type"}, of the wrong type`,
			`invalid: f = "not valid (", which is not a valid email`,
		},
		`{"type":"string","format":"password","pattern":"^S"}`: {
			`invalid: f = {"wrong":"type"}, of the wrong type`, "invalid: f = a password, which breaks the pattern",
		},
		`{"enum":["a","b"]}`: {
			`valid: f = "b"`, `invalid: f = "not-a-choice", which is not one of the choices`,
		},
		`{"type":"array","uniqueItems":true,"maxItems":2}`: {
			"boundary: f has 2 items, the maximum", `invalid: f = {"wrong":"type"}, of the wrong type`,
			"invalid: f has 3 items, above the maximum of 2", "invalid: f has the same item twice",
		},
		`{"type":"object","properties":{"g":{}},"required":["g"],"additionalProperties":false}`: {
			`invalid: f = "wrong type", of the wrong type`, "invalid: f/g is left out, though required",
			"invalid: f/unknownField is added, though the schema forbids other fields",
		},
		`{"anyOf":[{"type":"boolean"},{"type":"string","maxLength":1,"title":"Letter"}]}`: {
			"valid: f as Letter", "boundary: f has 1 character, the maximum",
			`invalid: f = {"wrong":"type"}, of the wrong type`, "invalid: f has 2 characters, above the maximum of 1",
		},
	} {
		got := lines(casesOf(load(t, `{"type":"object","required":["f"],"properties":{"f":`+field+`}}`), 1, 100, today))
		got = slices.DeleteFunc(got, func(line string) bool {
			return line == "valid: only what is required" || line == "invalid: f is left out, though required"
		})
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", field, diff)
		}
	}
}

func TestALimitIsSpreadOverTheFields(t *testing.T) {
	var fields []string
	for i := range 9 {
		fields = append(fields, fmt.Sprintf(`"f%d":{"type":"integer","minimum":0,"maximum":9}`, i))
	}

	s := load(t, `{"properties":{`+strings.Join(fields, ",")+`}}`)
	byField := map[string]int{}
	byKind := map[Kind]int{}
	for _, c := range casesOf(s, 1, 20, today) {
		byField[c.Pointer]++
		byKind[c.Kind]++
	}

	for pointer, count := range byField {
		if count != 2 {
			t.Errorf("%q has %d cases", pointer, count)
		}
	}

	if byKind[Boundary] < 4 || byKind[Invalid] < 8 {
		t.Errorf("got %v", byKind)
	}
	if slices.Equal(lines(casesOf(s, 1, 20, today)), lines(casesOf(s, 2, 20, today))) {
		t.Error("another seed gave the same cases")
	}
}

func TestARangeNeverEndsBeforeItStarts(t *testing.T) {
	s := load(t, `{"required":["end_date","start_date","maxPrice","minPrice"],"properties":{
		"end_date":{"type":"string","format":"date"},"start_date":{"type":"string","format":"date"},
		"maxPrice":{"type":"integer","minimum":0,"maximum":500,"default":100},"minPrice":{"type":"integer","minimum":0,"maximum":500,"default":10}}}`)
	for _, c := range casesOf(s, 1, 100, today) {
		in := c.Input
		datesInOrder := isBefore(in.Get("start_date"), in.Get("end_date"))
		pricesReversed := isBefore(in.Get("maxPrice"), in.Get("minPrice"))
		if c.Kind != Invalid && (!datesInOrder || pricesReversed) {
			t.Errorf("%s: %s", c.Title, in)
		}
	}
}

func TestASkillsOwnExampleIsTheStartingPoint(t *testing.T) {
	s := load(t, `{"required":["isin"],"properties":{"isin":{"type":"string"},"note":{"type":"string"}}}`)
	cases, _ := generate(s, []string{"Quote me", `{"isin":5}`, `{"isin":"US0378331005"}`}, 1, 2, today)
	got := fmt.Sprint(cases[0].Input, cases[1].Input)
	if got != `{"isin":"US0378331005"} {"isin":"US0378331005","note":"Sample note"}` {
		t.Error(got)
	}
}

func TestNoCaseIsMadeWithoutASmallValidInput(t *testing.T) {
	for _, text := range []string{`false`, `{"type":"integer","minimum":2,"maximum":1}`, `{"type":"string","minLength":100000}`} {
		if cases := casesOf(load(t, text), 1, 20, today); cases != nil {
			t.Errorf("%s: %v", text, lines(cases))
		}
	}
}

func verify(t rapid.TB, s *schema.Schema, cases []Case) {
	t.Helper()
	for _, c := range cases {
		want := 0
		if c.Kind == Invalid {
			want = 1
		}

		problems, err := s.Validate(c.Input, nil)
		if err != nil || len(problems) != want || len(c.Input.String()) > maxInputBytes {
			t.Fatalf("%s, %s: %s has %v %v", c.Kind, c.Title, c.Input, problems, err)
		}
	}
}

func TestEveryCaseIsWhatItClaims(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := load(t, schematest.Schema(3).Draw(t, "schema").String())
		seed := rapid.Uint64().Draw(t, "seed")
		maxCases := rapid.IntRange(1, 60).Draw(t, "limit")
		cases := casesOf(s, seed, maxCases, today)
		if len(cases) == 0 || len(cases) > maxCases || cases[0].Kind != Valid {
			t.Fatalf("got %v", lines(cases))
		}

		verify(t, s, cases)
		if again := casesOf(s, seed, maxCases, today); fmt.Sprint(again) != fmt.Sprint(cases) {
			t.Fatalf("got %v, and then %v", cases, again)
		}
	})
}

func TestPublicCards(t *testing.T) {
	_, files := schematest.PublicCards(t)
	skills := 0
	byKind := map[Kind]int{}
	for _, file := range files {
		data, _ := os.ReadFile(file)
		c, err := card.Read(card.Source{Data: data})
		if err != nil {
			t.Fatal(err)
		}

		for i := range c.Skills {
			if skill := &c.Skills[i]; skill.Input.IsEnforced() {
				p := planSkill(skill, Options{Seed: 1})
				skills++
				if p.skipReason != "" {
					t.Errorf("%s, %s: %s", file, skill.ID, p.skipReason)
				}

				verify(t, p.schema, p.cases)
				for _, c := range p.cases {
					byKind[c.Kind]++
				}
			}
		}
	}

	t.Logf("%d skills: %v", skills, byKind)
}

func BenchmarkCases(b *testing.B) {
	for _, count := range []int{10, 1000} {
		fields := make([]string, count)
		for i := range fields {
			fields[i] = fmt.Sprintf(`"f%d":{"type":"string","maxLength":40}`, i)
		}

		s := load(b, `{"required":["f0"],"properties":{`+strings.Join(fields, ",")+`}}`)
		b.Run(fmt.Sprint(count, " fields"), func(b *testing.B) {
			for b.Loop() {
				casesOf(s, 1, DefaultCasesPerSkill, today)
			}
		})
	}
}

func casesOf(s *schema.Schema, seed uint64, limit int, now time.Time) []Case {
	cases, _ := generate(s, nil, seed, limit, now)
	return cases
}
