package static_test

import (
	"fmt"
	"strings"
	"testing"

	"a2adesk/core/spec/card"
)

func BenchmarkThousandPublicCards(b *testing.B) {
	cards := publicCards(b)
	for b.Loop() {
		for i := range 1000 {
			check(b, card.Source{Data: cards[i%len(cards)]})
		}
	}
}

// Each kind of card is checked at two sizes, of which the larger should take eight times as long.
func BenchmarkLargeCard(b *testing.B) {
	const inputSchema = `{"type":"object","properties":{"a":{"type":"string","default":"#"},"b":{"minimum":1}},"required":["a"]}`

	for _, kind := range []struct{ name, skill string }{
		{"sound", soundSkill},
		{"empty", `{}`},
		{"schemas", strings.Replace(soundSkill, "}", `,"inputSchema":`+inputSchema+`}`, 1)},
	} {
		for _, mebibytes := range []int{1, 8} {
			skillBytes := len(strings.ReplaceAll(kind.skill, "#", "123456")) + 1
			data := []byte(manySkills((mebibytes<<20-1000)/skillBytes, kind.skill))
			b.Run(fmt.Sprintf("%s/%dMiB", kind.name, mebibytes), func(b *testing.B) {
				for b.Loop() {
					check(b, card.Source{Data: data})
				}
			})
		}
	}
}
