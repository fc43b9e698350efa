package diff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

// listOf joins count entries, each made from a format and a number that counts from first.
func listOf(format string, first, count int) string {
	entries := make([]string, count)
	for i := range entries {
		entries[i] = fmt.Sprintf(format, first+i)
	}
	return strings.Join(entries, ",")
}

// longSchema is a schema around one long list, of a length that the schema's size limit and a quick test allow.
type longSchema struct {
	around string
	entry  string
	count  int
}

func (s longSchema) with(count int) string { return fmt.Sprintf(s.around, listOf(s.entry, 0, count)) }

var longSchemas = map[string]longSchema{
	"enum":          {`{"type":"string","enum":[%s]}`, `"v%d"`, 10_000},
	"numbers":       {`{"enum":[%s]}`, `%d`, 10_000},
	"nullable enum": {`{"anyOf":[{"$ref":"#/$defs/E"},{"type":"null"}],"$defs":{"E":{"enum":[%s]}}}`, `"v%d"`, 10_000},
	"shared enum": {
		`{"properties":{` + listOf(`"f%d":{"$ref":"#/$defs/E"}`, 0, 200) + `},"$defs":{"E":{"enum":[%s]}}}`, `"v%d"`, 5000,
	},
	"constants":    {`{"oneOf":[%s]}`, `{"const":"v%d"}`, 2000},
	"tagged union": {`{"oneOf":[%s]}`, `{"type":"object","required":["k"],"properties":{"k":{"const":"v%d"}}}`, 1000},
}

func TestALongListIsComparedExactly(t *testing.T) {
	for name, s := range longSchemas {
		t.Run(name, func(t *testing.T) {
			short := read(t, withSchema("inputSchema", s.with(s.count)))
			long := read(t, withSchema("inputSchema", s.with(s.count+1)))

			for want, changes := range map[string][]Change{
				"1 change, none breaking": Cards(short, long),
				"1 change, 1 breaking":    Cards(long, short),
			} {
				if Summary(changes) != want || !strings.Contains(changes[0].Message, fmt.Sprint(s.count)) {
					t.Errorf("want %s, got %+v", want, changes)
				}
			}
		})
	}
}

func TestAChangeAtTheEndOfALongListOfTheCardIsSeen(t *testing.T) {
	signIns := func(first, count int) string {
		schemes := listOf(`"k%[1]d":{"type":"apiKey","in":"header","name":"K%[1]d"}`, 0, 400)
		return `"securitySchemes":{` + schemes + `},"security":[` + listOf(`{"k%d":[]}`, first, count) + `]`
	}
	interfaces := func(count int) string {
		const entry = `{"url":"https://a.invalid/%d","protocolBinding":"JSONRPC","protocolVersion":"1.0"}`
		return `"supportedInterfaces":[` + listOf(entry, 0, count) + `]`
	}
	modes := func(list string) string { return `"defaultInputModes":[` + list + `]` }

	for name, c := range map[string]struct{ before, after, want string }{
		"a sign-in is gone":    {signIns(0, 200), signIns(0, 199), "1 change, 1 undecided"},
		"a sign-in is new":     {signIns(1, 199), signIns(0, 200), "1 change, 1 undecided"},
		"nothing is":           {signIns(0, 200), signIns(0, 200), "No change"},
		"an interface is gone": {interfaces(200), interfaces(199), "1 change, 1 undecided"},
		"a mode is gone": {
			modes(listOf(`"text/a%d"`, 0, 200) + `,"image/png"`), modes(`"text/*"`), "102 changes, 1 breaking",
		},
	} {
		changes := Cards(read(t, `{"name":"n","skills":[],`+c.before+`}`), read(t, `{"name":"n","skills":[],`+c.after+`}`))
		if got := Summary(changes); got != c.want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestASpentBudgetLeavesAChangeUndecided(t *testing.T) {
	// No field tells these branches apart, so each must be tried against all the others.
	union := func(first int) string {
		return `{"anyOf":[` + listOf(`{"type":"integer","minimum":%[1]d,"maximum":%[1]d}`, first, 1000) + `]}`
	}

	changes := Cards(read(t, withSchema("inputSchema", union(1))), read(t, withSchema("inputSchema", union(0))))
	if summary := Summary(changes); !strings.HasSuffix(summary, ", 1 undecided") || strings.Contains(summary, "breaking") {
		t.Errorf("got %s: %+v", summary, changes)
	}
}

// The comparison looks choices up where the validator reads them all, and the two must agree.
func TestChoicesBreakExactlyWhenTheValidatorSaysSo(t *testing.T) {
	values := []string{`1`, `1.0`, `2`, `"1"`, `"a"`, `"bb"`, `null`, `true`, `[1]`, `{"a":1,"b":2}`, `{"b":2.0,"a":1}`}

	var choices func(t *rapid.T, depth int) string
	choices = func(t *rapid.T, depth int) string {
		switch kind := rapid.IntRange(0, 1+3*min(depth, 1)).Draw(t, "kind"); kind {
		case 0:
			return `{"const":` + rapid.SampledFrom(values).Draw(t, "const") + `}`
		case 1:
			listed := rapid.SliceOfN(rapid.SampledFrom(values), 1, 6).Draw(t, "enum")
			rule := rapid.SampledFrom([]string{``, `,"type":"string"`, `,"maxLength":1`}).Draw(t, "rule")
			return `{"enum":[` + strings.Join(listed, ",") + `]` + rule + `}`
		default:
			keyword := []string{"oneOf", "anyOf", "allOf"}[kind-2]
			return `{"` + keyword + `":[` + choices(t, depth-1) + `,` + choices(t, depth-1) + `]}`
		}
	}

	passes := func(t *rapid.T, doc, value string) bool {
		loaded, err := schema.Load(jsondoc.MustParse(doc))
		if err != nil {
			t.Fatal(err)
		}

		problems, err := loaded.Validate(jsondoc.MustParse(`{"f":`+value+`}`), nil)
		return err == nil && len(problems) == 0
	}

	rapid.Check(t, func(t *rapid.T) {
		before := field(choices(t, 2))
		after := field(choices(t, 2))

		want := slices.ContainsFunc(values, func(v string) bool { return passes(t, before, v) && !passes(t, after, v) })
		changes := compareSchemas(t, "inputSchema", before, after)
		if got := len(changes) > 0 && changes[0][0] == '!'; got != want {
			t.Fatalf("from %s to %s: %q", before, after, changes)
		}
	})
}

// The schemas are loaded by the first comparison, which is not timed.
func BenchmarkLongLists(b *testing.B) {
	for name, s := range longSchemas {
		for _, count := range []int{s.count / 2, s.count * 5} {
			b.Run(fmt.Sprint(name, "/", count), func(b *testing.B) {
				short := read(b, withSchema("inputSchema", s.with(count)))
				long := read(b, withSchema("inputSchema", s.with(count+1)))
				if changes := Cards(short, long); changes[0].Breaking {
					b.Fatal(changes[0])
				}

				for b.Loop() {
					Cards(short, long)
				}
			})
		}
	}
}
