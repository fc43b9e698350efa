package tabset_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/ui/desktop/shell/tabset"
)

type set = tabset.Set[string]

// picture writes a preview with a "?", the current tab in [], and the other side's shown tab in ().
func picture(s *set) string {
	var words []string
	for _, side := range []tabset.Side{tabset.Left, tabset.Right} {
		if side == tabset.Right && s.IsSplit() {
			words = append(words, "|")
		}

		for _, tab := range s.On(side) {
			word := tab
			if s.IsPreview(tab) {
				word += "?"
			}

			switch tab {
			case s.Current():
				word = "[" + word + "]"
			case s.Shown(side):
				word = "(" + word + ")"
			}
			words = append(words, word)
		}
	}

	return strings.Join(words, " ")
}

func TestASessionWithTabs(t *testing.T) {
	var s set

	steps := []struct {
		do   func()
		want string
	}{
		{do: func() { s.OpenPreview("a", tabset.Left) }, want: "[a?]"},
		{do: func() { s.OpenPreview("b", tabset.Left) }, want: "[b?]"},
		{do: func() { s.Keep("b") }, want: "[b]"},
		{do: func() { s.OpenPreview("c", tabset.Left) }, want: "b [c?]"},
		{do: func() { s.Show("b") }, want: "[b] c?"},
		{do: func() { s.Open("d", tabset.Left) }, want: "b [d] c?"},
		{do: func() { s.OpenPreview("e", tabset.Left) }, want: "b d [e?]"},
		{do: func() { s.Show(s.Beside(1)) }, want: "[b] d e?"},
		{do: func() { s.Put("b", tabset.Left, 1) }, want: "d [b] e?"},
		{do: func() { s.Put("b", tabset.Right, 9) }, want: "d (e?) | [b]"},
		{do: func() { s.OpenPreview("f", tabset.Right) }, want: "d (e?) | b [f?]"},
		{do: func() { s.Show("d") }, want: "[d] e? | b (f?)"},
		{do: func() { s.Close("d") }, want: "[e?] | b (f?)"},
		{do: func() { s.Show(s.Beside(-1)) }, want: "(e?) | b [f?]"},
		{do: s.Join, want: "e? b [f]"},
		{do: func() { s.Put("b", tabset.Right, 0) }, want: "e? (f) | [b]"},
		{do: func() { s.Close("f") }, want: "(e?) | [b]"},
		{do: func() { s.Close("e") }, want: "[b]"},
		{do: func() { s.Put("b", tabset.Right, 0) }, want: "[b]"},
		{do: func() { s.Close("b") }, want: ""},
		{do: func() { s.Show(s.Beside(1)) }, want: ""},
	}

	for i, step := range steps {
		step.do()
		if got := picture(&s); got != step.want {
			t.Fatalf("after step %d: %q, want %q", i, got, step.want)
		}
	}
}

func TestOnlyClosingOrAPreviewRemovesATab(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var s set
		var open []string
		made := 0

		newTab := func() string {
			made++
			open = append(open, strconv.Itoa(made))

			return open[len(open)-1]
		}
		forget := func(tab string) { open = slices.DeleteFunc(open, func(other string) bool { return other == tab }) }
		anySide := func(t *rapid.T) tabset.Side { return tabset.Side(rapid.IntRange(0, 1).Draw(t, "side")) }
		anyTab := func(t *rapid.T) string {
			if len(open) == 0 {
				t.Skip("no tab is open")
			}

			return rapid.SampledFrom(open).Draw(t, "tab")
		}

		t.Repeat(map[string]func(*rapid.T){
			"open": func(t *rapid.T) { s.Open(newTab(), anySide(t)) },
			"show": func(t *rapid.T) { s.Show(anyTab(t)) },
			"keep": func(t *rapid.T) { s.Keep(anyTab(t)) },
			"join": func(*rapid.T) { s.Join() },
			"move": func(t *rapid.T) { s.Put(anyTab(t), anySide(t), rapid.IntRange(-1, 9).Draw(t, "index")) },
			"close": func(t *rapid.T) {
				tab := anyTab(t)
				s.Close(tab)
				forget(tab)
			},
			"preview": func(t *rapid.T) {
				side := anySide(t)
				preview := s.Preview(side)
				if replaced := s.OpenPreview(newTab(), side); replaced != preview {
					t.Fatalf("replaced %q instead of %q", replaced, preview)
				}
				forget(preview)
			},
			"": func(t *rapid.T) { checkInvariants(t, &s, open) },
		})
	})
}

func checkInvariants(t *rapid.T, s *set, open []string) {
	if !slices.Equal(slices.Sorted(slices.Values(s.All())), slices.Sorted(slices.Values(open))) {
		t.Fatalf("%q should have %v", picture(s), open)
	}
	if s.Current() != s.Shown(s.Focus()) || (s.Shown(tabset.Left) == "") != (len(open) == 0) {
		t.Fatalf("%q shows the wrong tabs", picture(s))
	}

	for side := range strings.SplitSeq(picture(s), "|") {
		if strings.Count(side, "?") > 1 {
			t.Fatalf("%q has two previews on a side", picture(s))
		}
	}
}
