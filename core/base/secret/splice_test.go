package secret

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
)

func chunk(artifact, text string) string {
	return fmt.Sprintf(`{"artifactUpdate":{"artifact":{"artifactId":%q,"parts":[{"kind":"text", "text" : %s}]}}}`, artifact, jsondoc.NewString(text))
}

func textOf(frames []string, artifact string) (text string) {
	for _, frame := range frames {
		if found := jsondoc.MustParse(frame).At("/artifactUpdate/artifact"); found.Get("artifactId").Str() == artifact {
			text += found.At("/parts/0/text").Str()
		}
	}
	return text
}

func TestASecretIsMaskedHoweverItIsCutIntoChunks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := rapid.SampledFrom([]string{"7731", `xy"é\z`, "xxy-long-token-xy1"}).Draw(t, "secret")
		said := strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{secret, "x", "xy", "77 ", " and ", "\n", "é"})).Draw(t, "said"), "")
		mask := Mask{}.With(secret)
		var splicer Splicer
		var sent, kept []string

		for rest := []rune(said); len(rest) > 0; {
			n := rapid.IntRange(0, min(len(rest), 9)).Draw(t, "n")
			frames := []string{chunk("a", string(rest[:n])), chunk("b", "other ")}
			sent = append(sent, frames...)
			kept = append(kept, splicer.Feed(mask, frames)...)
			rest = rest[n:]
		}

		kept = append(kept, splicer.Flush()...)
		for i := range kept {
			kept[i] = mask.Apply(kept[i])
		}

		if !strings.Contains(said, secret) && !slices.Equal(kept, sent) {
			t.Fatalf("frames with no secret became %q", kept)
		}

		// Up to two characters of a long secret may have gone out before there was reason to hold them.
		got := textOf(kept, "a")
		want := strings.ReplaceAll(said, secret, Masked)
		if len(secret) >= MinDistinctiveLength {
			got = strings.ReplaceAll(got, "x", "")
			want = strings.ReplaceAll(want, "x", "")
		}

		// A short secret must go where it is a word. Inside another it may go too, if a chunk begins or ends there.
		if len(secret) < MinDistinctiveLength && len(wordsEqualTo(got, secret)) == 0 {
			got = strings.ReplaceAll(got, secret, Masked)
		}

		if got != want || len(kept) != len(sent) || textOf(kept, "b") != textOf(sent, "b") {
			t.Fatalf("got %q in %d frames, want %q in %d", got, len(kept), want, len(sent))
		}
	})
}

func TestTheRestOfASecretIsMaskedAfterItsStartWasLetGo(t *testing.T) {
	var splicer Splicer
	mask := Mask{}.With("slow-echo-token")
	if ready := splicer.Feed(mask, []string{chunk("a", "It is slow-")}); len(ready) != 0 {
		t.Fatalf("%s was not held", ready)
	}
	if got := textOf(append(splicer.Flush(), splicer.Feed(mask, []string{chunk("a", "echo-token.")})...), "a"); got != "It is slow-"+Masked+"." {
		t.Errorf("got %q", got)
	}
}

func TestALongSecretStaysMaskedHoweverOftenHoldingIsGivenUp(t *testing.T) {
	const secret = "ABCDEFGHIJKLMNOPQRSTUVWXYZABCDEFGHIJKLMNOPQRSTUVWXYZ"
	rapid.Check(t, func(t *rapid.T) {
		var splicer Splicer
		var kept []string
		mask := Mask{}.With(secret)
		said := "it is " + secret + " indeed"
		for rest := said; rest != ""; {
			n := rapid.IntRange(1, min(len(rest), 9)).Draw(t, "n")
			kept = append(kept, splicer.Feed(mask, []string{chunk("a", rest[:n])})...)
			rest = rest[n:]
			if rapid.Bool().Draw(t, "overdue") {
				kept = append(kept, splicer.Flush()...)
			}
		}

		got := textOf(append(kept, splicer.Flush()...), "a")
		shown := strings.TrimSuffix(strings.TrimPrefix(strings.ReplaceAll(got, Masked, ""), "it is "), " indeed")
		if len(shown) >= MinDistinctiveLength || !strings.HasPrefix(secret, shown) {
			t.Fatalf("got %q", got)
		}
	})
}

// BenchmarkFrame times what signing in adds to each frame. The token starts as a JWT does.
func BenchmarkFrame(b *testing.B) {
	const ids = `{"taskId":"7d0f4c1e-52b9-4a57-9a43-0c6f1b2e8d11","contextId":"7d0f4c1e-52b9-4a57-9a43-0c6f1b2e8d11",`
	for _, length := range []int{40, 1000} {
		var keeper Keeper
		keeper.Protect("a", "eyJ"+strings.Repeat("x", length-3))

		for name, text := range map[string]string{"plain": "word ", "escapes": `caf\u00e9\n`, "a start": `caf\u00e9\nthe`} {
			frames := slices.Repeat([]string{ids + strings.Replace(chunk("a", "TEXT"), "TEXT", text, 1)[1:]}, 100)
			b.Run(fmt.Sprint(length, "/", name), func(b *testing.B) {
				stream := keeper.NewStream("a")
				for b.Loop() {
					stream.Feed(frames)
				}

				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(frames)), "ns/op")
			})
		}
	}
}

func TestASecretIsMaskedAcrossThePartsOfOneResponseEvenIfItBreaksOff(t *testing.T) {
	const token = "Zr8Vb1Nc69fK2mQ7xLp4Wd3"

	for want, texts := range map[string][]string{
		"It is ••••••.":   {"It is Zr8Vb", "1Nc69fK2mQ", "7xLp4Wd3."},
		"It is ••••••":    {"It is Zr8Vb", "1Nc69fK2mQ"},
		"It is ••••••Hi.": {"It is Zr8Vb", "1Nc69fK2mQ", "Hi."},
		"It is Zr8Hi.":    {"It is Zr8", "Hi."},
	} {
		var keeper Keeper
		keeper.Protect("agent", token)

		frame := `{"parts":[{"text":"` + strings.Join(texts, `"},{"text":"`) + `"}]}`
		joined := strings.ReplaceAll(keeper.MaskReceived("agent", frame), `"},{"text":"`, "")
		if joined != `{"parts":[{"text":"`+want+`"}]}` {
			t.Errorf("%q became %s, not %q", texts, joined, want)
		}
	}
}

func TestASecretIsMaskedWhateverComesBetweenItsPieces(t *testing.T) {
	const secret = "made-up-key-123456"
	mask := Mask{}.With(secret)

	rapid.Check(t, func(t *rapid.T) {
		hasOwnArtifacts := rapid.Bool().Draw(t, "each piece has its own artifact")

		var frames []string
		for rest := "It is " + secret + " now"; rest != ""; {
			id := ""
			if hasOwnArtifacts {
				id = fmt.Sprint(len(rest))
			}

			n := rapid.IntRange(1, min(len(rest), 9)).Draw(t, "n")
			frames = append(frames, chunk(id, rest[:n]))
			rest = rest[n:]

			if !hasOwnArtifacts && rapid.Bool().Draw(t, "interrupted") {
				frames = append(frames, chunk(id, "THINKING"))
			}
		}

		var splicer Splicer
		var got string
		for _, frame := range append(splicer.Feed(mask, frames), splicer.Flush()...) {
			got += jsondoc.MustParse(frame).At("/artifactUpdate/artifact/parts/0/text").Str()
		}

		// Up to two characters may have gone out before there was reason to hold them.
		start, end, _ := strings.Cut(strings.ReplaceAll(got, "THINKING", ""), Masked)
		if !slices.Contains([]string{"It is ", "It is m", "It is ma"}, start) || end != " now" {
			t.Fatalf("got %q", got)
		}
	})
}
