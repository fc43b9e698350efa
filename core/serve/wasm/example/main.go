// Command example is a WASM agent that counts words. To serve it:
//
//	GOOS=wasip1 GOARCH=wasm go build -o words.wasm ./core/serve/wasm/example
//	a2adesk serve wasm words.wasm
//
// The card beside this file is optional. With it, the agent has a form and its input is checked.
package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode"
)

// message has the fields of an A2A 1.0 message that this agent reads.
type message struct {
	Parts []struct {
		Text string `json:"text"`
		Raw  []byte `json:"raw"`
		Data struct {
			Text string  `json:"text"`
			Top  float64 `json:"top"` // A float, because JSON Schema accepts 3.0 as an integer.
		} `json:"data"`
	} `json:"parts"`
}

type wordCount struct {
	Word  string `json:"word"`
	Count int    `json:"count"`
}

type result struct {
	Words    int         `json:"words"`
	Distinct int         `json:"distinct"`
	Top      []wordCount `json:"top"`
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1) // This fails the task, with the last lines of stderr.
	}
}

func run() error {
	var in message
	if err := json.NewDecoder(os.Stdin).Decode(&in); err != nil {
		return fmt.Errorf("cannot read the message: %w", err)
	}

	var words []string
	top := 5
	for i, part := range in.Parts {
		fmt.Fprintf(os.Stderr, "Reading part %d of %d\n", i+1, len(in.Parts)) // Each line is a status update.

		text := strings.ToLower(part.Text + string(part.Raw) + part.Data.Text)
		words = append(words, strings.FieldsFunc(text, isSeparator)...)
		if part.Data.Top >= 1 {
			top = int(min(part.Data.Top, 100))
		}
	}

	if len(words) == 0 {
		return errors.New("the message has no words")
	}

	return json.NewEncoder(os.Stdout).Encode(countWords(words, top)) // JSON becomes a data artifact.
}

func isSeparator(r rune) bool {
	return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number) && r != '\''
}

func countWords(words []string, top int) result {
	counts := map[string]int{}
	for _, word := range words {
		counts[word]++
	}

	ranked := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})

	out := result{Words: len(words), Distinct: len(counts)}
	for _, word := range ranked[:min(top, len(ranked))] {
		out.Top = append(out.Top, wordCount{Word: word, Count: counts[word]})
	}

	return out
}
