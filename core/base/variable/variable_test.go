package variable

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
)

func template(name, text string) Variable {
	return Variable{Name: name, Text: text, IsTemplate: true}
}

func secretOf(name, value string) Variable {
	return Variable{Name: name, ReadSecret: func() (string, error) { return value, nil }}
}

var examples = NewSet(nil).With(
	FromText("n", "1.50", ""),
	FromText("zip", "01234", ""),
	FromText("list", "[1, true]", ""),
	FromText("First name", `Zoë "Z"`, ""),
	FromText("literal", "{{token}}", ""),
	template("header", "Bearer {{token}}"),
	template("count", "{{n}}"),
	secretOf("token", "s3cret"),
)

func TestText(t *testing.T) {
	for text, want := range map[string]string{
		"{{n}} and {{ n }}":        "1.50 and 1.50",
		"Hi {{First name}}!":       `Hi Zoë "Z"!`,
		"{{list}}":                 "[1, true]",
		"{{header}}":               "Bearer s3cret",
		"{{literal}}":              "{{token}}",
		`\{{nope}} \\{{n}}`:        `{{nope}} \1.50`,
		`a\b {{}} {{1}} {{{n}}}`:   `a\b {{}} {{1}} {1.50}`,
		`{"a":{"b":{{n}}}} {{#x}}`: `{"a":{"b":1.50}} {{#x}}`,
	} {
		if got, err := examples.Text(text); got != want || err != nil {
			t.Errorf("%s gives %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestAStringThatIsOnlyAVariableTakesItsType(t *testing.T) {
	e := examples.Expander()
	got := e.JSON(`{"{{n}}": ["{{n}}", " {{n}}", "{{zip}}", "{{list}}", "{{count}}", "{{token}}", 1e400]}`)

	const want = `{"{{n}}":[1.50," 1.50","01234",[1,true],1.50,"s3cret",1e400]}`
	if got != want || e.Err() != nil || !slices.Equal(e.Secrets(), []string{"s3cret"}) {
		t.Errorf("got %s, %v, with the secrets %q", got, e.Err(), e.Secrets())
	}
}

func TestWithNoSetAllIsPlainText(t *testing.T) {
	const text = `{{x}} \{{y}}`

	var none *Set
	if got, err := none.Text(text); got != text || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestWhatCannotBeExpandedIsRefused(t *testing.T) {
	set := examples.With(
		template("a", "{{b}}"),
		template("b", "x{{a}}"),
		Variable{Name: "locked", ReadSecret: func() (string, error) { return "", errors.New("not approved") }},
		template("laugh0", strings.Repeat("ha", 50)),
	)
	for i := 1; i <= 12; i++ {
		set = set.With(template(fmt.Sprint("laugh", i), strings.Repeat(fmt.Sprintf("{{laugh%d}}", i-1), 10)))
	}

	for text, want := range map[string]string{
		"{{tokn}}":    "There is no variable {{tokn}} Did you mean {{token}}?",
		"{{unknown}}": `write \{{unknown}} to send that text`,
		"{{a}}":       "{{a}} is defined in terms of itself",
		"{{locked}}":  "not approved",
		"{{laugh12}}": "larger than the limit of 8 MiB",
	} {
		_, err := set.Text(text)
		if failure := fault.From(err); failure == nil || !strings.Contains(failure.Message+" "+failure.Hint, want) {
			t.Errorf("%s gives %+v, want %q", text, failure, want)
		}
	}
}

var awkwardText = rapid.Map(
	rapid.SliceOf(rapid.SampledFrom([]string{"{{", "}}", "{", "}", `\`, "n", "token", " ", `"`, "\n", "é", ": "})),
	func(pieces []string) string { return strings.Join(pieces, "") },
)

func TestEscapedTextExpandsToItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := awkwardText.Draw(t, "text")

		if got, err := examples.Text(Escape(text)); got != text || err != nil {
			t.Fatalf("%q gives %q, %v", Escape(text), got, err)
		}
	})
}

func TestAValueArrivesAsItIsWhateverItHolds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := awkwardText.Draw(t, "value")
		e := examples.With(Variable{Name: "v", Text: value}).Expander()

		got := jsondoc.MustParse(e.JSON(`{"alone":"{{v}}","inside":"<{{v}}>"}`))
		if got.Len() != 2 || got.Get("alone").Str() != value || got.Get("inside").Str() != "<"+value+">" {
			t.Fatalf("got %s", got)
		}
		if e.Secrets() != nil {
			t.Fatal("a value was expanded again")
		}
	})
}
