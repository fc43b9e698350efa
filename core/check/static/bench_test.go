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
	for _, kind := range [][2]string{
		{"sound", soundSkill},
		{"empty", `{}`},
		{"schemas", strings.Replace(soundSkill, "}", `,"inputSchema":{"type":"object","properties":{"a":{"type":"string","default":"#"},"b":{"minimum":1}},"required":["a"]}}`, 1)},
	} {
		for _, mebibytes := range []int{1, 8} {
			data := []byte(manySkills((mebibytes<<20-1000)/(len(strings.ReplaceAll(kind[1], "#", "123456"))+1), kind[1]))
			b.Run(fmt.Sprintf("%s/%dMiB", kind[0], mebibytes), func(b *testing.B) {
				for b.Loop() {
					check(b, card.Source{Data: data})
				}
			})
		}
	}
}
