package diff

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
	"a2adesk/core/spec/schema/sample"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/testkit/schematest"
)

func withSchema(key, text string) string { return agenttest.WithSkill(`"` + key + `":` + text) }

func compareSchemas(t rapid.TB, key, before, after string) []string {
	t.Helper()
	lines := changeLines(t, withSchema(key, before), withSchema(key, after))
	for i := range lines {
		lines[i] = strings.Replace(lines[i], "Skill: ", "", 1)
	}
	return lines
}

func object(fields, rest string) string {
	return `{"type":"object","properties":{` + fields + `}` + strings.TrimSuffix(","+rest, ",") + `}`
}

func field(rules string) string { return object(`"f":`+rules, "") }

func tree(name string) string {
	return `{"$ref":"#/$defs/N","$defs":{"N":` + object(`"name":`+name+`,"next":{"anyOf":[{"$ref":"#/$defs/N"},{"type":"null"}]}`, "") + `}}`
}

func pets(dog string) string {
	return `{"oneOf":[` + object(`"kind":{"const":"cat"}`, `"required":["kind"]`) + `,` + object(`"kind":{"const":"dog"}`+dog, `"required":["kind"]`) + `]}`
}

func TestChangesToAnInput(t *testing.T) {
	const (
		text   = `{"type":"string"}`
		closed = `"additionalProperties":false`
		same   = "the input schema is written differently, but allows the same"
	)
	conditional := func(then string) string { return `{"if":{"required":["a"]},"then":` + then + `}` }

	// Each row has the old schema, the new one, and then the changes expected.
	for _, row := range [][]string{
		{object("", ""), object(`"rooms":{}`, `"required":["rooms"]`), `!the input now requires "rooms"`},
		{object("", closed), object(`"f":`+text, closed), `the input has the new field "f"`},
		{object(`"f":`+text, `"required":["f"]`), field(text), `the input no longer requires "f"`},
		{
			field(text), object(`"g":`+text, ""),
			`!the input no longer has the field "f", which may now be "g"; callers' values for it are ignored`,
			`the input has the new field "g"`,
		},
		{
			field(object(`"a":`+text, "")), field(object(`"b":`+text, "")),
			`!"f" in the input no longer has the field "a", which may now be "b"; callers' values for it are ignored`,
			`"f" in the input has the new field "b"`,
		},
		{object(`"f":`+text, closed), object("", closed), `!the input no longer allows the field "f"`},
		{field(text), object(`"f":`+text, closed), "!the input no longer allows fields that it does not name"},
		{
			object("", `"additionalProperties":`+text),
			object(`"f":{"type":"null"}`, `"additionalProperties":`+text),
			`!"f" in the input no longer allows text`,
			`"f" in the input now allows null`,
		},
		{field(`{"type":"number"}`), field(`{"type":"integer"}`), `!"f" in the input no longer allows a fraction`},
		{field(`{"type":"string","nullable":true}`), field(text), `!"f" in the input no longer allows null`},
		{
			field(`{"enum":["a","b"]}`),
			field(`{"oneOf":[{"const":"a"},{"const":"c"}]}`),
			`!"f" in the input no longer allows "b"`,
			`"f" in the input now allows "c"`,
		},
		{field(text), field(`{"enum":["a"]}`), `!"f" in the input must now be "a"`},
		{
			field(`{"maxLength":5}`),
			field(`{"minLength":1,"maxLength":9}`),
			`!"f" in the input must now have at least 1 character`,
			`"f" in the input need no longer have at most 5 characters`,
		},
		{
			field(text),
			field(`{"type":"string","pattern":"^a","format":"date"}`),
			`!"f" in the input must now match the pattern ^a`,
			`!"f" in the input must now have the format date`,
		},
		{
			field(`{"pattern":"^a"}`),
			field(`{"pattern":"^b"}`),
			`!it cannot be decided whether the change to "f" in the input breaks callers, since its pattern has changed`,
		},
		{
			field(`{"items":` + field(text) + `}`),
			field(`{"uniqueItems":true,"items":` + field(`{"allOf":[`+text+`,{"maxLength":3}]}`) + `}`),
			`!"f" in the input must now have no item twice`,
			`!"f[].f" in the input must now have at most 3 characters`,
		},
		{tree(text), tree(`{"type":"string","maxLength":3}`), `!"name" in the input must now have at most 3 characters`},
		{pets(""), pets(`,"breed":` + text), `the input has the new field "breed"`},
		{
			pets(""),
			strings.Replace(pets(""), "dog", "fox", 1),
			`!the input no longer allows the alternative "Dog"`,
			`the input now allows the alternative "Fox"`,
		},
		{
			conditional(`{"required":["b"]}`),
			conditional(`{"required":["c"]}`),
			`!the input now requires "c"`,
			`the input no longer requires "b"`,
		},
		{
			field(`{"title":"A"}`),
			field(`{"title":"B","default":1}`),
			`"title" of "f" in the input changed`,
			`"default" of "f" in the input is new`,
		},
		{field(`{"type":"integer","exclusiveMinimum":0}`), field(`{"type":"integer","minimum":1}`), same},
		{field(`{"type":["string","null"]}`), field(`{"anyOf":[{"type":"null"},` + text + `]}`), same},
		{field(text), object(`"f":{"$ref":"#/$defs/F"}`, `"$defs":{"F":`+text+`}`), same},
	} {
		if diff := cmp.Diff(row[2:], compareSchemas(t, "inputSchema", row[0], row[1])); diff != "" {
			t.Errorf("%s to %s: %s", row[0], row[1], diff)
		}
	}
}

func TestChangesToAnOutput(t *testing.T) {
	const text = `{"type":"string"}`
	for _, row := range [][]string{
		{object(`"f":`+text, `"required":["f"]`), field(text), `!the output no longer requires "f"`},
		{object(`"f":`+text, `"required":["f"]`), object("", ""), `!the output no longer has the field "f"`},
		{object("", ""), object(`"f":`+text, `"required":["f"]`), `the output has the new field "f"`},
		{
			object("", `"additionalProperties":false`),
			object(`"f":`+text, `"additionalProperties":false`),
			`!the output now allows the field "f"`,
		},
		{field(text), field(`{"type":["string","null"]}`), `!"f" in the output now allows null`},
		{field(`{"enum":[1]}`), field(`{"enum":[1,2]}`), `!"f" in the output now allows 2`},
		{field(`{"maximum":5}`), field(`{"maximum":9}`), `!"f" in the output need no longer be at most 5`},
		{field(`{"maximum":9}`), field(`{"maximum":5}`), `"f" in the output must now be at most 5`},
		{field(text), "null", "!the output no longer has a schema"},
	} {
		if diff := cmp.Diff(row[2:], compareSchemas(t, "outputSchema", row[0], row[1])); diff != "" {
			t.Errorf("%s to %s: %s", row[0], row[1], diff)
		}
	}
}

func TestSchemasThatSkillsShare(t *testing.T) {
	shared := func(entry string) string {
		return `{"name":"n","defaultInputModes":["application/x+json"],"skills":[{"id":"A"},{"id":"B"}],"capabilities":{"extensions":[
			{"uri":"https://a2a-protocol.org/extensions/media-type-schemas/v1","params":{"schemas":[{"mediaType":"application/x+json",` + entry + `}]}}]}}`
	}

	got := changeLines(t, shared(`"schema":{}`), shared(`"schema":{"required":["a"]}`))
	if want := []string{`!A: the input now requires "a"`, `!B: the input now requires "a"`}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}

	got = changeLines(t, shared(`"url":"https://a.test/1"`), shared(`"url":"https://a.test/2"`))
	if len(got) < 2 || !strings.HasPrefix(got[0], "!A: it cannot be decided") {
		t.Errorf("got %q", got)
	}
}

func TestIntricateSchemasAreComparedOrGivenUpOn(t *testing.T) {
	chain := func(levels int, level, last string) string {
		var definitions []string
		for i := range levels {
			next := fmt.Sprintf(`{"$ref":"#/$defs/%d"}`, i+1)
			definitions = append(definitions, fmt.Sprintf(`"%d":%s`, i, strings.ReplaceAll(level, "NEXT", next)))
		}
		return fmt.Sprintf(`{"$ref":"#/$defs/0","$defs":{%s,"%d":%s}}`, strings.Join(definitions, ","), levels, last)
	}

	for _, level := range []string{
		object(`"a":NEXT,"b":NEXT`, ""),
		`{"anyOf":[NEXT,NEXT]}`,
		`{"oneOf":[` + field("NEXT") + `,` + field("NEXT") + `]}`,
		`{"allOf":[NEXT,NEXT]}`,
	} {
		got := compareSchemas(t, "inputSchema", chain(30, level, `{"maximum":9}`), chain(30, level, `{"maximum":5}`))
		if len(got) == 0 || len(got) > 2*maxListed || got[0][0] != '!' {
			t.Errorf("%s: got %q", level, got)
		}
	}
}

// edit makes the sort of small change that a new version has, anywhere in a schema.
func edit(t *rapid.T, doc *jsondoc.Value) *jsondoc.Value {
	s, _ := schema.Load(doc)
	var pointers []string
	var walk func(p node)

	walk = func(p node) {
		if s != nil && s.Has(p.pointer) && p.Kind() == jsondoc.Object {
			pointers = append(pointers, p.pointer)
		}
		for _, entry := range p.entries() {
			walk(entry)
		}
	}

	walk(node{Value: doc})
	if pointers == nil {
		return doc
	}

	at := rapid.SampledFrom(pointers).Draw(t, "at")
	subschema := doc.At(at)
	donor := schematest.Schema(1).Draw(t, "donor").With("$defs", nil)
	switch how := rapid.IntRange(0, 2).Draw(t, "how"); {
	case how == 0 && subschema.Len() > 0:
		subschema = subschema.With(rapid.SampledFrom(subschema.Members()).Draw(t, "dropped").Key, nil)
	case how == 1 && donor.Len() > 0:
		added := rapid.SampledFrom(donor.Members()).Draw(t, "added")
		subschema = subschema.With(added.Key, added.Value)
	default:
		subschema = donor
	}

	return doc.Edit(map[string]*jsondoc.Value{at: subschema}).With("$defs", doc.Get("$defs"))
}

func TestAValueThatNoLongerPassesMeansABreakingChange(t *testing.T) {
	today := time.Date(2027, 1, 5, 0, 0, 0, 0, time.UTC)
	rapid.Check(t, func(t *rapid.T) {
		sent := schematest.Schema(2).Draw(t, "schema")
		taken := sent
		for range rapid.IntRange(1, 3).Draw(t, "edits") {
			taken = edit(t, taken)
		}

		if rapid.Bool().Draw(t, "swapped") {
			sent, taken = taken, sent
		}
		if changes := compareSchemas(t, "inputSchema", sent.String(), jsondoc.Indent(sent.String())); changes != nil {
			t.Fatalf("against itself: %q", changes)
		}

		asInput := compareSchemas(t, "inputSchema", sent.String(), taken.String())
		asOutput := compareSchemas(t, "outputSchema", taken.String(), sent.String())
		if len(asInput) > 0 && asInput[0][0] == '!' && len(asOutput) > 0 && asOutput[0][0] == '!' {
			return
		}

		from := read(t, withSchema("inputSchema", sent.String())).Skills[0].Input
		to := read(t, withSchema("inputSchema", taken.String())).Skills[0].Input
		source, _ := from.Schema()
		for seed := uint64(0); seed < 12 && source != nil; seed++ {
			value, err := sample.Generate(source, seed, today)
			if err != nil {
				return
			}
			if problems, _ := to.Validate(value); len(problems) > 0 {
				t.Fatalf("%s passes %s\nand has %v under %s\nbut the changes are %q and %q", value, sent, problems, taken, asInput, asOutput)
			}
		}
	})
}

// The schemas are loaded beforehand, since that takes far longer than comparing them.
func BenchmarkTheLargestSchemas(b *testing.B) {
	build := func(lastMaximum int) string {
		const count = 4900
		definitions := make([]string, count)
		for i := range definitions {
			maximum := 9
			if i == count-1 {
				maximum = lastMaximum
			}

			fields := fmt.Sprintf(`"next":{"$ref":"#/$defs/%d"},"far":{"$ref":"#/$defs/%d"},"n":{"maximum":%d}`,
				(i+1)%count, i*7%count, maximum)
			definitions[i] = fmt.Sprintf(`"%d":%s`, i, object(fields, ""))
		}
		return withSchema("inputSchema", `{"$ref":"#/$defs/0","$defs":{`+strings.Join(definitions, ",")+`}}`)
	}

	old := read(b, build(9))
	updated := read(b, build(5))
	if changes := Cards(old, updated); !strings.Contains(changes[0].Message, "at most 5") {
		b.Fatal(changes[0])
	}

	for b.Loop() {
		Cards(old, updated)
	}
}
