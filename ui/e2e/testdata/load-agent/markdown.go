package main

import (
	"encoding/json"
	"fmt"
	"iter"
	"math/rand/v2"
	"strings"
)

// vocabulary makes a token of nearly 8 bytes on average, so that 9,000 tokens are a little over 64 KiB.
var vocabulary = strings.Fields(`the booking includes breakfast and a transfer from airport while cancellation remains
	possible until evening before arrival because harbour district usually offers quieter rooms with reasonable
	prices during September although travellers should compare several options for their itinerary café museum`)

// author writes Markdown as a language model does. It writes the same text every time.
type author struct {
	random *rand.Rand
	text   strings.Builder
	// count numbers the sections, items, rows or lines.
	count int
}

// markdownShapes gives, for each verb, what starts the text and what is then repeated.
var markdownShapes = map[verb]struct {
	opening string
	next    func(*author)
}{
	markdown:  {next: (*author).section},
	paragraph: {next: (*author).sentence},
	list:      {next: (*author).item},
	table:     {opening: tableHeader, next: (*author).row},
	code:      {opening: "```python\n", next: (*author).codeLine},
}

const tableHeader = "| Option | Notes | Price |\n| --- | --- | ---: |\n"

// markdownTokens returns a text in tokens, each of which ends with a space.
func markdownTokens(shape verb, count int) []string {
	a := author{random: rand.New(rand.NewPCG(1, 2))}
	a.text.WriteString(markdownShapes[shape].opening)

	for spaces := 0; spaces < count; {
		before := a.text.Len()
		a.count++
		markdownShapes[shape].next(&a)
		spaces += strings.Count(a.text.String()[before:], " ")
	}

	return strings.SplitAfter(a.text.String(), " ")[:count]
}

// markdownChunks yields one artifact with a chunk for each token, or whole if the load has no rate.
func (l load) markdownChunks() iter.Seq[event] {
	pieces := markdownTokens(l.verb, l.amount)
	if l.perSecond == 0 {
		pieces = []string{strings.Join(pieces, "")}
	}

	return numbered(len(pieces), func(n int) event {
		quoted, _ := json.Marshal(pieces[n-1]) // Any string can be encoded.
		return chunk(string(quoted[1:len(quoted)-1]), n > 1, n == len(pieces))
	})
}

func (a *author) printf(format string, args ...any) { _, _ = fmt.Fprintf(&a.text, format, args...) }

func (a *author) words(count int) string {
	words := make([]string, count)
	for i := range words {
		words[i] = vocabulary[a.random.IntN(len(vocabulary))]
	}
	return strings.Join(words, " ")
}

func (a *author) section() {
	a.printf("## %d. On %s\n\n", a.count, a.words(3))
	for range 2 {
		a.repeat(4, a.sentence)
		a.printf("\n\n")
	}

	switch a.count % 3 {
	case 0:
		a.printf(tableHeader)
		a.repeat(4, a.row)
	case 1:
		a.repeat(5, a.item)
	default:
		a.printf("```python\n")
		a.repeat(6, a.codeLine)
		a.printf("```\n")
	}
	a.printf("\n")
}

func (a *author) repeat(times int, write func()) {
	for range times {
		write()
	}
}

func (a *author) sentence() {
	formats := []string{"%s", "%s", "**%s**", "*%s*", "`%s`", "%s", "%s", "[%s](https://example.com/guide)"}
	phrase := fmt.Sprintf(formats[a.random.IntN(len(formats))], a.words(2))
	a.printf("Then %s %s, %s. ", a.words(6), phrase, a.words(7))
}

func (a *author) item() { a.printf("- **%s**: %s\n", a.words(2), a.words(9)) }

func (a *author) row() {
	a.printf("| **%s** | %s | €%d.00 |\n", a.words(2), a.words(5), a.random.IntN(900))
}

func (a *author) codeLine() {
	a.printf("%s = look_up(%q, limit=%d)\n", a.words(1), a.words(3), a.random.IntN(90))
}
