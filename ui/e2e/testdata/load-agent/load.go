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
)

// load is what a message asks for.
type load struct {
	verb    verb
	amount  int
	seconds int // Only a rate has them.
}

var (
	arity    = map[verb]int{flood: 1, chunks: 1, escapes: 1, rate: 2, big: 1}
	errUsage = errors.New("stream one of: flood N, chunks N, escapes N, rate R S, big MB")
)

// parseLoad reads the texts of a message's parts.
func parseLoad(texts []string) (load, error) {
	words := strings.Fields(strings.Join(texts, " "))
	if len(words) < 2 || len(words)-1 != arity[verb(words[0])] {
		return load{}, errUsage
	}

	var numbers [2]int
	for i, word := range words[1:] {
		number, err := strconv.Atoi(word)
		if err != nil || number < 0 {
			return load{}, errUsage
		}
		numbers[i] = number
	}

	return load{verb(words[0]), numbers[0], numbers[1]}, nil
}

// events yields what comes between the task and its completion.
func (l load) events() iter.Seq[event] {
	switch l.verb {
	case chunks:
		return numbered(l.amount, func(n int) event { return chunk(fmt.Sprintf("word%d ", n), n > 1, n == l.amount) })
	case escapes: // As Python writes JSON.
		return numbered(l.amount, func(n int) event { return chunk(fmt.Sprintf(`caf\u00e9 %d\nthe`, n), n > 1, n == l.amount) })
	case big:
		return numbered(1, func(int) event { return chunk(strings.Repeat("0123456789abcde ", l.amount<<16), false, true) })
	case rate:
		return numbered(l.amount*l.seconds, working)
	default:
		return numbered(l.amount, working)
	}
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
