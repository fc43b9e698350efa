//go:build e2e

package e2e

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/workbench"
	"a2adesk/storage"
)

const editedBytes = 1 << 20

// repeatedUpTo joins items with commas until they are the size of the edited document.
func repeatedUpTo(item func(index int) string) string {
	var items strings.Builder
	for i := 0; items.Len() < editedBytes; i++ {
		items.WriteString(item(i) + ",")
	}
	return strings.TrimSuffix(items.String(), ",")
}

// BenchmarkTypingInALargeDocument types near the top of the card editor, so that a long line must wrap anew below.
func BenchmarkTypingInALargeDocument(b *testing.B) {
	random := rand.NewChaCha8([32]byte{})
	noise := make([]byte, editedBytes*3/4)
	_, _ = random.Read(noise) // It never fails.

	skills := `{"name":"Large","skills":[` + repeatedUpTo(func(i int) string {
		return fmt.Sprintf(`{"id":"skill-%d","name":"Quote %d","description":"Gives a price for parcel %d"}`, i, i, i)
	}) + `]}`
	digits := repeatedUpTo(func(int) string { return fmt.Sprint(random.Uint64() % 10) })

	firstSkills, _, _ := strings.Cut(skills, `,{"id":"skill-30"`)
	documents := map[string]string{
		"yardstick of 4 KB": jsondoc.Indent(firstSkills + "]}"),
		"indented":          jsondoc.Indent(skills),
		"one line":          skills,
		"one string":        `{"name":"` + base64.StdEncoding.EncodeToString(noise) + `"}`,
		"digits":            `{"name":[` + digits + `]}`,
	}

	for name, text := range documents {
		b.Run(name, func(b *testing.B) {
			s := newScreen(b)
			s.saveCardDraft("?" + text) // What is not JSON opens as text, and not in the form.
			s.start("light")
			s.pickInPalette("write a card")

			s.xdotool("mousemove", "400", "500", "click", "1")
			s.press("ctrl+Home", "Delete")
			s.xdotool("mousemove", "400", "260", "click", "1")
			time.Sleep(time.Second) // The card is checked after a pause.
			s.waitUntilIdle()

			before := s.proc("stat", 13) + s.proc("stat", 14)
			s.typingLag(b, s.cursorHeight(260))

			const msPerTick, keysPerLoop = 10, 20
			ticks := s.proc("stat", 13) + s.proc("stat", 14) - before
			b.ReportMetric(ticks*msPerTick/float64(b.N*keysPerLoop), "cpu-ms/key")
			b.ReportMetric(s.megabytes(), "MB")
		})
	}
}

func (s *screen) saveCardDraft(text string) {
	s.Helper()

	store, err := storage.Open(string(s.home))
	if err != nil {
		s.Fatal(err)
	}

	bench, err := workbench.Open(store, client.New("benchmark"))
	if err == nil {
		err = bench.CardDrafts().Save("card", workbench.CardDraft{Text: text})
	}
	if err == nil {
		err = bench.Close()
	}
	if err != nil {
		s.Fatal(err)
	}
}

// cursorHeight returns the middle of the editor's cursor, which is near a height. It is the only tall blue line.
func (s *screen) cursorHeight(near int) int {
	const height = 16

	s.Helper()
	accent := [3]byte{0xd9, 0x63, 0x25}
	for y := near - 2*height; y < near+height; y++ {
		for x := 260; x < 600; x++ {
			if s.at(x, y) == accent && s.at(x, y+height-2) == accent {
				return y + height/2
			}
		}
	}

	s.Fatal("the editor has no cursor")
	return 0
}
