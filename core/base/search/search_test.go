package search_test

import (
	"testing"

	"a2adesk/core/base/search"
)

func TestAPhraseIsFoundHoweverItIsSpelt(t *testing.T) {
	for _, c := range []struct{ phrase, frame, snippet string }{
		{" CAFÉ ", `{"text":"Le café du coin","n":1}`, "Le [café] du coin"},
		{"café 9", `{"text":"CAF\u00c9 9"}`, "[CAFÉ 9]"},
		{"Step 42", `{"text":"\u0073tep \u00342"}`, "[step 42]"},
		{`<b>"a/b"`, `{"text":"\u003cb\u003e\"a\/b\""}`, `[<b>"a/b"]`},
		{"😀", `{"text":"a \ud83d\ude00"}`, "a [😀]"},
		{"ΟΔΟΣ", `{"text":"οδος"}`, "[οδος]"},
		{`\u00e9`, `{"text":"\u00e9"}`, `[\u00e9]`},
	} {
		query := search.NewQuery(c.phrase)
		s := query.Snippet(c.frame)
		if got := s.Before + "[" + s.Match + "]" + s.After; !query.MayMatch([]byte(c.frame)) || !query.MatchesFrame(c.frame) || got != c.snippet {
			t.Errorf("%q in %s: got %q", c.phrase, c.frame, got)
		}
	}
}

func TestFramesWithoutAPhraseAreRuledOutAtOnce(t *testing.T) {
	for _, phrase := range []string{"zebra", "step 43", "CAFÉ", "日本"} {
		if search.NewQuery(phrase).MayMatch([]byte(`{"text":"cafe\nstep 42"}`)) {
			t.Errorf("%q may be in it", phrase)
		}
	}
}
