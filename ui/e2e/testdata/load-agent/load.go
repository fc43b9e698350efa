package main

import (
	"errors"
	"fmt"
	"iter"
	"strconv"
	"strings"
)

type verb string

const (
	flood   verb = "flood"
	chunks  verb = "chunks"
	escapes verb = "escapes"
	rate    verb = "rate"
	big     verb = "big"
	tokens  verb = "tokens"

	markdown  verb = "markdown"
	paragraph verb = "paragraph"
	list      verb = "list"
	table     verb = "table"
	code      verb = "code"
)

// load is what a message asks for.
type load struct {
	verb   verb
	amount int
	// perSecond is how many events are sent in a second. Zero means all at once.
	perSecond int
}

var (
	arity = map[verb]int{
		flood: 1, chunks: 1, escapes: 1, rate: 2, big: 1, tokens: 1,
		markdown: 2, paragraph: 2, list: 2, table: 2, code: 2,
	}
	errUsage = errors.New("stream one of: flood N, chunks N, tokens N, escapes N, rate R S, big MB, " +
		"markdown N R, paragraph N R, list N R, table N R, code N R")
)

// parseLoad reads the texts of a message's parts.
func parseLoad(texts []string) (load, error) {
	words := strings.Fields(strings.Join(texts, " "))
	if len(words) < 2 || len(words)-1 != arity[verb(words[0])] {
		return load{}, errUsage
	}

	var numbers []int
	for _, word := range words[1:] {
		number, err := strconv.Atoi(word)
		if err != nil || number < 0 {
			return load{}, errUsage
		}
		numbers = append(numbers, number)
	}

	l := load{verb: verb(words[0]), amount: numbers[0]}
	switch {
	case l.verb == rate:
		l.perSecond = numbers[0]
		l.amount = numbers[0] * numbers[1]
	case len(numbers) == 2:
		l.perSecond = numbers[1]
	}

	return l, nil
}

// events yields what comes between the task and its completion.
func (l load) events() iter.Seq[event] {
	switch l.verb {
	case chunks:
		return l.textChunks("word%d ")
	case tokens:
		return numbered(l.amount, adkToken)
	case escapes: // As Python writes JSON.
		return l.textChunks(`caf\u00e9 %d\nthe`)
	case big:
		return numbered(1, func(int) event {
			text := strings.Repeat("0123456789abcde ", l.amount<<16)
			return chunk(text, false, true)
		})
	case markdown, paragraph, list, table, code:
		return l.markdownChunks()
	default:
		return numbered(l.amount, working)
	}
}

// textChunks yields one artifact in chunks, each of which is its number in a format.
func (l load) textChunks(format string) iter.Seq[event] {
	return numbered(l.amount, func(n int) event {
		return chunk(fmt.Sprintf(format, n), n > 1, n == l.amount)
	})
}

func numbered(count int, nth func(n int) event) iter.Seq[event] {
	return func(yield func(event) bool) {
		for n := 1; n <= count; n++ {
			if !yield(nth(n)) {
				return
			}
		}
	}
}
