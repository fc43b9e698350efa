package cli_test

import (
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/testkit/agenttest"
)

// streamedText joins the text of all the artifact updates in JSON lines, and returns the state in the last line.
func streamedText(stdout string) (text, lastState string) {
	for line := range strings.Lines(stdout) {
		event := jsondoc.MustParse(line)
		text += event.At("/artifactUpdate/artifact/parts/0/text").Str()
		lastState = event.At("/statusUpdate/status/state").Str()
	}
	return text, lastState
}

func TestOnlyTheRightTextIsStreamedAndOnlyOnce(test *testing.T) {
	const right = "Do not pay and do not ship"
	chunks := agenttest.Chunks("Do", " not", " pay", " and", " do", " not", " ship")
	done := agenttest.Status("COMPLETED", "")
	card := strings.Replace(agenttest.WithSkill(""), `"streaming":true`, `"streaming":true,"pushNotifications":true`, 1)

	for name, c := range map[string]struct {
		flag string
		// sent lists the chunks that are pushed, or that follow the cut.
		sent     []int
		isStored bool
	}{
		"equal chunks":              {"--push", []int{0, 1, 2, 3, 4, 5, 6}, true},
		"equal chunks, unconfirmed": {"--push", []int{0, 1, 2, 3, 4, 5, 6}, false},
		"a redelivery":              {"--push", []int{0, 1, 2, 2, 3, 4, 5, 6}, true},
		"calls that overtake":       {"--push", []int{0, 2, 1, 3, 4, 6}, true},
		"a chunk lost in a gap":     {"--stream", []int{3, 4, 5, 6}, true},
		"a chunk sent again":        {"--stream", []int{1, 2, 3, 4, 5, 6}, true},
		"a gap, unconfirmed":        {"--stream", []int{2, 3, 4, 5, 6}, false},
	} {
		test.Run(name, func(test *testing.T) {
			var events []string
			for _, i := range c.sent {
				events = append(events, chunks[i])
			}
			events = append(events, done)

			agent := agenttest.Start(test, card, func(request agenttest.Request, reply agenttest.Reply) {
				switch method := request.Method(); {
				case method == "SendMessage":
					for _, event := range events {
						request.Push(test, "", event)
					}
					reply.Result(agenttest.Task("WORKING"))
				case method == "SendStreamingMessage":
					reply.Stream(agenttest.Task("WORKING"), chunks[0], chunks[1])
				case method == "SubscribeToTask":
					reply.Stream(events...)
				case c.isStored:
					reply.Result(agenttest.TaskWithArtifact("COMPLETED", right))
				default:
					reply.Result(agenttest.Task("COMPLETED"))
				}
			})

			t := newTerminal(test)
			got := t.run("send", "-a", agent.URL, "go", "--stream", c.flag, "-o", "json")
			text, lastState := streamedText(got.stdout)
			saysUnconfirmed := strings.Contains(got.stderr, "could not be confirmed")
			if text != right || lastState != "TASK_STATE_COMPLETED" || saysUnconfirmed == c.isStored {
				t.Errorf("got %+v", got)
			}

			got = t.run("send", "-a", agent.URL, "go", "--stream", c.flag)
			joined := strings.ReplaceAll(got.stdout, "\n\nArtifact: a\nText:\n", "")
			isRight := strings.Contains(joined, "Text:\n"+right+"\n\nStatus: completed")
			if !isRight || strings.Count(joined, "Text:") != 1 {
				t.Errorf("got %+v", got)
			}
		})
	}
}
