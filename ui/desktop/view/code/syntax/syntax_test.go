package syntax_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/ui/desktop/view/code/syntax"
)

var marks = map[syntax.Kind]string{
	syntax.Key:     "key",
	syntax.String:  "str",
	syntax.Number:  "num",
	syntax.Keyword: "word",
	syntax.Comment: "note",
	syntax.Removed: "gone",
}

// marked writes each coloured token as kind(text).
func marked(language *syntax.Language, text string) string {
	var out strings.Builder
	for scanner := language.Scanner(); scanner.Offset < len(text); {
		token := scanner.Next(text)
		if mark := marks[token.Kind]; mark != "" {
			out.WriteString(mark + "(" + text[token.Start:token.End] + ")")
		} else {
			out.WriteString(text[token.Start:token.End])
		}
	}
	return out.String()
}

func TestTokens(t *testing.T) {
	cases := []struct {
		language string
		text     string
		want     string
	}{
		{"json", `{"a\"" : ["b", -1.5e3, null, oops]}`, `{key("a\"") : [str("b"), num(-1.5e3), word(null), oops]}`},
		{"json", "\"open\n1", "str(\"open)\nnum(1)"},
		{"yaml", "- a b: it's 1 # why\n  n: -2", "- key(a b): str(it's 1) note(# why)\n  key(n): num(-2)"},
		{"yaml", "url: http://x#y\nin: [1, {k: v}]", "key(url): str(http://x#y)\nkey(in): [num(1), {key(k): str(v)}]"},
		{"yaml", "a: |\n  b: 1\n\n  # c\nd: true", "key(a): |\nstr(  b: 1)\n\nstr(  # c)\nkey(d): word(true)"},
		{"Python", "def f(): # x\n  '''a\nb''' 1", "word(def) f(): note(# x)\n  str('''a)\nstr(b''') num(1)"},
		{"go", "/* a\nb */ if x == `\\` {", "note(/* a)\nnote(b */) word(if) x == str(`\\`) {"},
		{"sh", "echo $# # count", "echo $# note(# count)"},
		{"sql", "SELECT 'a' -- b", "word(SELECT) str('a') note(-- b)"},
		{"diff", "+a\n-b\n c", "str(+a)\ngone(-b)\n c"},
		{"html", `<a b="c">it's</a>`, `word(<a) b=str("c")word(>)it'sword(</a)word(>)`},
		{"klingon", `if "a"`, `if "a"`},
	}

	for _, c := range cases {
		if got := marked(syntax.Named(c.language), c.text); got != c.want {
			t.Errorf("%s:\n got %q\nwant %q", c.language, got, c.want)
		}
	}
}

func TestALongStringKeepsItsColourAndItsEscapes(t *testing.T) {
	for padding := range 4 {
		text := `"` + strings.Repeat("x", padding) + strings.Repeat(`\"é`, 2*syntax.Lookahead) + `" 1`
		got := strings.ReplaceAll(marked(syntax.JSON, text), ")str(", "")
		if got != "str("+text[:len(text)-2]+") num(1)" {
			t.Errorf("with %d more bytes, it ends %q", padding, got[len(got)-40:])
		}
	}
}

func TestTokensCoverAnyText(t *testing.T) {
	pieces := strings.Fields(`" ' \ # : - | { ] /* */ // <a <!-- > """ x 1 é , ` + "` \xff")
	pieces = append(pieces, " ", "\n", "\r\n", strings.Repeat("y", syntax.Lookahead-6))

	rapid.Check(t, func(t *rapid.T) {
		name := rapid.SampledFrom(strings.Fields("json yaml py js sh sql html diff text")).Draw(t, "language")
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "text"), "")

		for scanner := syntax.Named(name).Scanner(); scanner.Offset < len(text); {
			start := scanner.Offset
			token := scanner.Next(text)
			if token.Start != start || token.End <= start || token.End-start > syntax.Lookahead {
				t.Fatalf("the token at %d is %+v", start, token)
			}
			if content := text[start:token.End]; content != "\n" && strings.Contains(content, "\n") {
				t.Fatalf("the token %q spans lines", content)
			}
		}
	})
}
