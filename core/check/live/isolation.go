package live

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// isolationProbe runs on one interface, since the work behind them all is the same.
var isolationProbe = probe{
	Rule: finding.Rule{
		ID:       "live-isolation",
		Severity: finding.Error,
		Demand:   "Nothing from one context shows in another, and tasks that run at once do not disturb each other.",
		Fix:      "Keep a task's values in the task, and memory under its contextId, not in variables that all share.",
	},
	needsSend: true,
	firstOnly: true,
	stage:     stageIsolation,
	try:       tryIsolation,
}

const (
	// concurrentTasks is how many tasks run at once.
	concurrentTasks = 3
	// maxIsolatedSkills is how many skills get data.
	maxIsolatedSkills = 5
	// confirmingRounds is how many more times a result must stay the same alone before we trust that it is not random.
	confirmingRounds = 4

	// outcomeKey stands in a result's values for how the task ended.
	outcomeKey = "outcome"
)

// round is the response to each of some marked messages, in their order.
type round []*response

// isolationTest sends marked messages, and looks for each marker in the others' responses.
type isolationTest struct {
	*trial
	markers []string
	// resultCount is how many messages gave a result.
	resultCount int
}

func tryIsolation(t *trial) {
	first := t.firstSend()
	if first.skipReason != "" || len(t.overdueTasks()) > 0 {
		t.skipFor(first.skipReason)
		t.skip("The agent's tasks take longer than the check waits.")
		return
	}

	test := &isolationTest{trial: t}
	deadline := time.Now().Add(t.TaskTimeout)

	if texts := markedTexts(first); texts != nil {
		test.sendTogether(texts)
		test.sendAlone([]markedMessage{recallMessage(first)})
	}

	skills := skillsWithInputs(t.session)
	for i, skill := range skills {
		if i == maxIsolatedSkills || time.Now().After(deadline) {
			t.skip("It found nothing, but had to leave out %d of the %d skills.", len(skills)-i, len(skills))
			break
		}
		test.trySkill(skill)
	}

	if test.resultCount < 2 {
		t.skip("Fewer than two of the marked messages gave a result.")
	}
}

// trySkill also finds a mix-up in values that cannot carry a marker, such as numbers, by comparing the results of
// tasks that ran together with those of the same inputs alone.
func (t *isolationTest) trySkill(skill card.Skill) {
	messages := markedInputs(skill)
	if len(messages) < 2 {
		return
	}

	var together, alone []round
	send := func(rounds *[]round, sendRound func([]markedMessage) round) (goOn bool) {
		sent := sendRound(messages)
		*rounds = append(*rounds, sent)

		isUnanswered := func(resp *response) bool { return resp.skipReason != "" }
		return len(t.result.Findings) == 0 && !slices.ContainsFunc(sent, isUnanswered)
	}

	// The tasks of one round may fail to overlap, so there are two.
	if !send(&together, t.sendTogether) || !send(&alone, t.sendAlone) || !send(&together, t.sendTogether) {
		return
	}

	for range confirmingRounds {
		if len(findDisturbances(together, alone)) == 0 || !send(&alone, t.sendAlone) {
			return
		}
	}
	if len(findDisturbances(together, alone)) == 0 || !send(&together, t.sendTogether) {
		return
	}

	t.reportRepeated(skill, findDisturbances(together, alone))
}

// reportRepeated reports the first value that was disturbed in two rounds.
func (t *isolationTest) reportRepeated(skill card.Skill, disturbances []disturbance) {
	for _, d := range disturbances {
		isRepeat := func(other disturbance) bool { return other.key == d.key && other.round != d.round }
		if !slices.ContainsFunc(disturbances, isRepeat) {
			continue
		}

		if d.key == outcomeKey {
			t.report(d.resp, "An input for %s fails beside other tasks, and succeeds alone", excerpt(skill.Name))
		} else {
			t.report(d.resp, "Tasks of %s that ran at once got one another's %s", excerpt(skill.Name), excerpt(d.key))
		}
		return
	}
}

// sendTogether sends all the messages at once. It streams all but the first if it can, since streams may cross too.
func (t *isolationTest) sendTogether(messages []markedMessage) round {
	sent := make(round, len(messages))

	var wg sync.WaitGroup
	for i, message := range messages {
		call := t.newCall(message)
		if i > 0 && t.card().Streaming {
			call = call.streamed(keepReading)
		}
		wg.Go(func() { sent[i] = t.do(call) })
	}
	wg.Wait()

	t.searchForMarkers(sent)
	return sent
}

// sendAlone sends each message once the one before has been answered. It stops at one that hangs.
func (t *isolationTest) sendAlone(messages []markedMessage) round {
	var sent round
	for _, message := range messages {
		resp := t.do(t.newCall(message))
		sent = append(sent, resp)
		if errors.Is(resp.err, errTimedOut) {
			break
		}
	}

	t.searchForMarkers(sent)
	return sent
}

func (t *isolationTest) newCall(message markedMessage) testCall {
	if !slices.Contains(t.markers, message.marker) {
		t.markers = append(t.markers, message.marker)
	}

	call := t.firstSend().newCall(message.Message).awaited()
	call.marker = message.marker
	return call
}

func (t *isolationTest) searchForMarkers(sent round) {
	for _, resp := range sent {
		t.linkTraffic(resp)
		if outcomeOf(resp) == protocol.Completed {
			t.resultCount++
		}

		for _, piece := range searchablePieces(resp) {
			text := strings.ToLower(piece.evidence)
			for _, marker := range t.markers {
				if start := strings.Index(text, marker); start >= 0 && marker != resp.marker {
					piece.evidence = around(piece.evidence, start)
					t.reportAt(piece, "A marker that was sent in one context came back in the answer for another")
				}
			}
		}
	}
}

// searchablePieces returns each frame, and then each artifact whole, since chunks may cut a marker in two.
func searchablePieces(resp *response) []node {
	var pieces []node
	for _, f := range resp.frames {
		pieces = append(pieces, resp.frameNode(f))
	}

	for content := range maps.Values(collectArtifacts(resp.sightings()).contents()) {
		pieces = append(pieces, node{evidence: resp.mask.Apply(content), topic: resp.topic})
	}

	return pieces
}

// around returns a text from shortly before an offset.
func around(text string, offset int) string {
	start := min(max(offset-maxExcerptLength, 0), len(text))
	return strings.ToValidUTF8(text[start:], "")
}

// outcomeOf counts a message as completed, and an internal error as failed.
func outcomeOf(resp *response) protocol.State {
	switch {
	case resp.isServerError():
		return protocol.Failed
	case resp.firstEvent().Kind == protocol.MessageEvent:
		return protocol.Completed
	default:
		return resp.state()
	}
}

// resultValues returns a response's outcome, and each value of its result: data by its pointer, and all else as text.
func resultValues(resp *response) map[string]string {
	values := map[string]string{outcomeKey: string(outcomeOf(resp))}

	var parts []protocol.Part
	artifacts := collectArtifacts(resp.sightings())
	for _, id := range artifacts.ids {
		parts = append(parts, artifacts.parts[id]...)
	}
	if message := resp.firstEvent().Message; message != nil {
		parts = append(parts, message.Parts...)
	}

	var text strings.Builder
	for _, part := range parts {
		if data, err := jsondoc.Parse(part.Content); part.Kind == protocol.DataPart && err == nil {
			for _, leaf := range leavesOf(data) {
				values["value at "+leaf.pointer] = leaf.String()
			}
		} else {
			text.WriteString(part.Content)
		}
	}
	values["text"] = text.String()

	return values
}

// disturbance is a value that a task had beside others, and never has alone.
type disturbance struct {
	key   string
	round int
	resp  *response
}

// findDisturbances considers only values that are the same each time that an input is sent alone. One is disturbed
// if it has the value that belongs to another input, or if its task failed.
func findDisturbances(together, alone []round) []disturbance {
	steady := steadyValues(alone)

	var found []disturbance
	for number, sent := range together {
		for i, resp := range sent {
			got := resultValues(resp)
			if want := steady[outcomeKey]; want == nil || want[i] != string(protocol.Completed) {
				continue
			}

			if outcomeOf(resp) == protocol.Failed {
				found = append(found, disturbance{key: outcomeKey, round: number, resp: resp})
			}
			if outcomeOf(resp) != protocol.Completed {
				continue
			}

			for _, key := range slices.Sorted(maps.Keys(steady)) {
				if want := steady[key]; got[key] != want[i] && slices.Contains(want, got[key]) {
					found = append(found, disturbance{key: key, round: number, resp: resp})
				}
			}
		}
	}

	return found
}

// steadyValues returns each input's value under the keys that had the same values in all the rounds.
func steadyValues(rounds []round) map[string][]string {
	columns := func(sent round) map[string][]string {
		byKey := map[string][]string{}
		for i, resp := range sent {
			for key, value := range resultValues(resp) {
				if byKey[key] == nil {
					byKey[key] = make([]string, len(sent))
				}
				byKey[key][i] = value
			}
		}
		return byKey
	}

	steady := columns(rounds[0])
	for _, sent := range rounds[1:] {
		later := columns(sent)
		maps.DeleteFunc(steady, func(key string, values []string) bool { return !slices.Equal(values, later[key]) })
	}

	return steady
}
