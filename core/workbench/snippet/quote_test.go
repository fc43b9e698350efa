package snippet

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/variable"
	"a2adesk/core/testkit/texttest"
)

// The real interpreters read the same kind of text in ui/e2e.

// asDoubleQuoted rewrites a literal in either kind of quotes, and fails if a quote or a line break ends it early.
func asDoubleQuoted(t *rapid.T, literal string) string {
	quote := literal[0]
	inside := literal[1 : len(literal)-1]
	if literal[len(literal)-1] != quote || !isAllVisible(literal) {
		t.Fatalf("%q is not one visible literal", literal)
	}

	var out strings.Builder
	for i := 0; i < len(inside); i++ {
		switch c := inside[i]; c {
		case quote:
			t.Fatalf("%s ends early", literal)
		case '\\':
			i++
			out.WriteString(strings.Replace(inside[i-1:i+1], `\'`, "'", 1))
		case '"':
			out.WriteString(`\"`)
		default:
			out.WriteByte(c)
		}
	}

	return `"` + out.String() + `"`
}

func TestAnyTextIsReadBackFromItsLiteral(t *testing.T) {
	fromJSON := func(literal string) (text string, err error) {
		err = json.Unmarshal([]byte(literal), &text)
		return text, err
	}

	rapid.Check(t, func(t *rapid.T) {
		text := texttest.Awkward().Draw(t, "text")

		check := func(language, literal string, read func(string) (string, error)) {
			if got, err := read(literal); err != nil || got != text {
				t.Fatalf("%s: %s is read as %q: %v", language, literal, got, err)
			}
		}

		check("Go", quoteGo(text), strconv.Unquote)
		check("Python", asDoubleQuoted(t, quotePython(text)), strconv.Unquote)
		check("JavaScript", asDoubleQuoted(t, QuoteJavaScript(text)), fromJSON)
		check("JSON", quoteJSON(text), fromJSON)
	})
}

func TestAShellWordHasNothingThatATerminalActsOn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		word := quoteShell(texttest.Awkward().Draw(t, "text"))
		if !isAllVisible(strings.ReplaceAll(word, "\n", "")) {
			t.Fatalf("got %q", word)
		}
	})
}

func TestTheCommandPutsASecretBackBetweenAnyTexts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := texttest.Awkward().Draw(t, "before")
		value := texttest.Awkward().Draw(t, "secret")
		after := texttest.Awkward().Draw(t, "after")

		variables := variable.NewSet(nil).With(variable.Variable{Name: "A2A_KEY", Text: value})
		marked := before + marker(textRead, "A2A_KEY") + after
		want := before + value + after

		var words shellWords
		if got, err := variables.Text(words.withVariables(marked)); err != nil || got != want {
			t.Fatalf("the text became %q: %v", got, err)
		}

		data := jsondoc.MustParse(words.encode(jsondoc.NewArray(jsondoc.NewString(marked))))
		if got := variables.Expander().Value(data).Item(0).Str(); got != want {
			t.Fatalf("the data became %q", got)
		}
	})
}
