package live

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"a2adesk/core/base/finding"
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
	// slowShare divides the time limit. Tasks that take longer than that are not run one by one.
	slowShare = 6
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
		test.recall(first)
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

// recall asks for what was said in the other contexts. It names none itself, as a new caller would not.
func (t *isolationTest) recall(first firstSend) {
	call := t.newCall(recallMessage(first))
	call.Message.ContextID = ""
	t.searchForMarkers(round{t.do(call)})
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

	start := time.Now()
	if !send(&together, t.sendTogether) {
		return
	}
	if time.Since(start) > t.TaskTimeout/slowShare {
		t.skip("No marker strayed, but the tasks of %s are too slow to compare one by one.", excerpt(skill.Name))
		return
	}

	// The tasks of one round may fail to overlap, so there are two.
	if !send(&alone, t.sendAlone) || !send(&together, t.sendTogether) {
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

	t.reportConfirmed(skill, findDisturbances(together, alone))
}

// reportConfirmed reports the first disturbance that chance does not explain.
func (t *isolationTest) reportConfirmed(skill card.Skill, disturbances []disturbance) {
	i := slices.IndexFunc(disturbances, func(d disturbance) bool { return d.isConfirmed(disturbances) })
	if i < 0 {
		return
	}

	name := excerpt(skill.Name)
	switch d := disturbances[i]; {
	case d.key == outcomeKey:
		t.report(d.resp, "An input for %s fails beside other tasks, and succeeds alone", name)
	case d.isOthers:
		t.report(d.resp, "Tasks of %s that ran at once got one another's %s", name, excerpt(d.key))
	default:
		t.report(d.resp, "An input for %s gives another %s beside other tasks than alone", name, excerpt(d.key))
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
