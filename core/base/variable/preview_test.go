package variable

import (
	"testing"

	"pgregory.net/rapid"
)

func TestAPreviewReadsNoSecret(t *testing.T) {
	read := func() (string, error) {
		t.Error("the secret was read")
		return "", nil
	}

	variables := NewSet(nil).With(Variable{Name: "token", ReadSecret: read}, template("header", "Bearer {{token}}"))
	if text, err := variables.Preview().Text("{{header}}!"); text != "Bearer {{token}}!" || err != nil {
		t.Errorf("the preview is %q, with the error %v", text, err)
	}
}

func TestCompletingWhatIsBeingTypedGivesAVariable(t *testing.T) {
	piece := rapid.SampledFrom([]string{"{{", "}}", "{", "\\", " ", "a", "é", "1", "\n"})

	rapid.Check(t, func(t *rapid.T) {
		var before, after string
		for _, each := range rapid.SliceOfN(piece, 0, 6).Draw(t, "before") {
			before += each
		}
		for _, each := range rapid.SliceOfN(piece, 0, 6).Draw(t, "after") {
			after += each
		}

		text := before + after
		use, isTyping := BeingTyped(text, len(before))
		if !isTyping {
			return
		}

		completed := text[:use.Start] + "{{chosen}}" + text[use.End:]
		for _, found := range Find(completed) {
			if found.Name == "chosen" && found.Start == use.Start {
				return
			}
		}

		t.Fatalf("%q became %q", text, completed)
	})
}
