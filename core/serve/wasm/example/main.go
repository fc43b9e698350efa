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

// message is as much of an A2A 1.0 message as is needed here.
type message struct {
	Parts []struct {
		Text string `json:"text"`
		Raw  []byte `json:"raw"`
		Data struct {
			Text string  `json:"text"`
			Top  float64 `json:"top"` // JSON Schema takes 3.0 for an integer.
		} `json:"data"`
	} `json:"parts"`
}

type tally struct {
	Word  string `json:"word"`
	Count int    `json:"count"`
}

type result struct {
	Words    int     `json:"words"`
	Distinct int     `json:"distinct"`
	Top      []tally `json:"top"`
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
		words = append(words, strings.FieldsFunc(strings.ToLower(part.Text+string(part.Raw)+part.Data.Text), separates)...)
		if part.Data.Top >= 1 {
			top = int(min(part.Data.Top, 100))
		}
	}

	if len(words) == 0 {
		return errors.New("the message has no words")
	}

	return json.NewEncoder(os.Stdout).Encode(count(words, top)) // JSON becomes a data artifact.
}

func separates(r rune) bool {
	return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number) && r != '\''
}

func count(words []string, top int) result {
	counts := map[string]int{}
	for _, word := range words {
		counts[word]++
	}

	ranked := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	out := result{Words: len(words), Distinct: len(counts)}
	for _, word := range ranked[:min(top, len(ranked))] {
		out.Top = append(out.Top, tally{word, counts[word]})
	}

	return out
}
