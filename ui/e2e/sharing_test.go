//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"a2adesk/core/testkit/agenttest"
)

func TestFiftyCommandsRecordAtOnce(t *testing.T) {
	const commands, chunks = 50, 200

	// No stream ends until all have begun, so the first owner's end comes while the rest are at work.
	var begun sync.WaitGroup
	begun.Add(commands)

	agent := agenttest.Start(t, agenttest.WithSkill(""), func(request agenttest.Request, reply agenttest.Reply) {
		text := request.At("/params/message/parts/0/text").Str()
		reply.Stream(agenttest.Task("WORKING"))

		begun.Done()
		begun.Wait()

		for i := range chunks {
			reply.Stream(agenttest.Artifact("a", agenttest.TextParts(fmt.Sprint(text, "/", i, " ")), i > 0))
		}
		reply.Stream(agenttest.Status("COMPLETED", ""))
	})

	h := home(t.TempDir())

	var all sync.WaitGroup
	for i := range commands {
		all.Go(func() {
			send := h.command(headless, "send", "-a", agent.URL, "--stream", "--record", "--text", fmt.Sprint("n", i))
			if output, err := send.CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, output)
			}
		})
	}
	all.Wait()

	ids := map[string]string{}
	for _, listed := range h.lines(t, "", "history", "list")[0].Items() {
		id := listed.Get("id").Str()
		title := listed.Get("title").Str()
		ids[title] = id

		var want strings.Builder
		for i := range chunks {
			fmt.Fprint(&want, title, "/", i, " ")
		}

		shown, err := h.command(headless, "history", "show", id, "-o", "answer").Output()
		isWhole := strings.TrimSpace(string(shown)) == strings.TrimSpace(want.String())
		if err != nil || !isWhole || listed.Get("state").Str() != "completed" {
			t.Errorf("%s has %s, %v", listed, shown, err)
		}
	}

	if len(ids) != commands {
		t.Errorf("the history has %v", ids)
	}
}
