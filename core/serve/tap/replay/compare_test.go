package replay

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/serve/tap/sent"
	"a2adesk/core/spec/protocol"
)

// drawData returns a value, and notes the pointer of each leaf.
func drawData(t *rapid.T, pointer string, depth int, leaves *[]string) *jsondoc.Value {
	if depth == 0 || rapid.IntRange(0, 2).Draw(t, "isLeaf") == 0 {
		*leaves = append(*leaves, pointer)
		return jsondoc.MustParse(rapid.SampledFrom([]string{`1`, `2.5`, `"a"`, `"é b"`, `true`, `null`}).Draw(t, "leaf"))
	}

	var members []jsondoc.Member
	for _, key := range rapid.SliceOfNDistinct(rapid.StringMatching(`[a-c/~]`), 1, 3, rapid.ID).Draw(t, "keys") {
		members = append(members, jsondoc.Pair(key, drawData(t, jsondoc.Child(pointer, key), depth-1, leaves)))
	}

	return jsondoc.NewObject(members...)
}

func contentWith(data string) *content {
	message := protocol.Message{Parts: []protocol.Part{{Kind: protocol.DataPart, Content: data}}}
	return contentOf(&sent.Request{Message: message}, time.Time{})
}

func TestAChangeIsFoundAtItsPlaceUnlessThatIsMasked(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var leaves []string
		data := jsondoc.NewObject(jsondoc.Pair("root", drawData(t, "/root", 3, &leaves)))
		leaf := rapid.SampledFrom(leaves).Draw(t, "changed")

		withLeaf := func(text string) *content {
			return contentWith(data.Edit(map[string]*jsondoc.Value{leaf: jsondoc.NewString(text)}).SortedString())
		}

		recorded := contentWith(data.String())
		if contentWith(data.SortedString()).key != recorded.key {
			t.Fatal("the order of keys counts")
		}

		differences := compare(recorded, withLeaf("other"), maxDifferences)
		if len(differences) != 1 || differences[0].pointer != "/parts/0/data"+leaf {
			t.Fatalf("got %+v", differences)
		}

		if masked := withLeaf(secret.Masked); !masked.matches(recorded) || recorded.matches(masked) {
			t.Fatal("a mask must match anything in the record, and nothing in a call")
		}
	})
}

func TestAMaskedTextFitsWhatItWasMadeFrom(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOfN(rapid.StringMatching(`[ab]{0,3}`), 2, 4).Draw(t, "pieces")
		masked := "<" + strings.Join(pieces, secret.Masked) + ">"
		original := "<" + strings.Join(pieces, rapid.StringMatching(`[abé]{1,3}`).Draw(t, "secret")) + ">"

		if !fitsMasked(masked, original) {
			t.Fatalf("%q does not fit %q", original, masked)
		}

		for _, other := range []string{"x" + original, original + "x", "<" + strings.Join(pieces, "") + ">"} {
			if fitsMasked(masked, other) {
				t.Fatalf("%q fits %q", other, masked)
			}
		}
	})
}
