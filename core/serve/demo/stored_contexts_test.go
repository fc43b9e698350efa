package demo

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"a2adesk/core/base/kv"
	"a2adesk/core/serve/host"
)

func TestARestartBetweenTurnsChangesNoAnswer(t *testing.T) {
	turns := []string{
		"Tokyo for 3 nights with a car, leaving São Paulo on 10 March 2037",
		"Make it cheaper",
		"For 3 people",
		"Two more nights",
		"Paris instead",
	}

	contexts := &memoryBucket{}
	restart := func() *host.Server {
		agents := testSpeed.Agents()
		StoreContexts(agents, contexts)
		return serveAgents(t, nil, agents...)
	}

	for path := range choiceFields {
		steady := newTalk(t, serve(t), path)
		context := ""

		for _, text := range turns {
			if path == "weather" && text == "Make it cheaper" {
				continue
			}

			restarted := newTalk(t, restart(), path)
			restarted.context = context

			want, _ := steady.say(text)
			if got, _ := restarted.say(text); got != want {
				t.Errorf("after a restart, %s answers %q with\n%s\nand otherwise with\n%s", path, text, got, want)
			}
			context = restarted.context
		}
	}
}

func TestTheOlderHalfOfTooManyContextsIsDeleted(t *testing.T) {
	contexts := &memoryBucket{}
	for age := range 6 {
		record := storedContext[int]{Saved: time.Now().AddDate(0, 0, -age), Settled: age}
		if err := kv.Save(contexts, fmt.Sprint(age), record); err != nil {
			t.Fatal(err)
		}
	}

	for _, step := range []struct{ limit, kept int }{{limit: 6, kept: 6}, {limit: 5, kept: 3}} {
		if err := pruneContexts(contexts, step.limit); err != nil {
			t.Fatal(err)
		}

		keys, _ := contexts.Keys("")
		if len(keys) != step.kept || !slices.Contains(keys, "0") {
			t.Errorf("with a limit of %d, %v are left", step.limit, keys)
		}
	}
}
