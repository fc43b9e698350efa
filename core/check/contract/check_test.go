package contract

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/testkit/agenttest"
)

func TestEachAnswerIsJudged(t *testing.T) {
	offByOne := strings.Replace(stayInput, `"maximum"`, `"exclusiveMaximum"`, 1)
	lax := strings.Replace(stayInput, `,"format":"date"`, "", 1)
	tripped := ""
	for name, tc := range map[string]struct {
		own            string
		valid, invalid behaviour
		want           string
	}{
		"InvalidParams":       {stayInput, works, errs(-32602), "passed"},
		"422":                 {stayInput, works, page(422, `{"detail":"No room"}`), "passed"},
		"an error of its own": {stayInput, works, errs(-32050), "passed"},
		"rejected":            {stayInput, works, ends("REJECTED"), "passed"},
		"failed":              {stayInput, works, ends("FAILED"), "passed"},
		"asks":                {stayInput, ends("INPUT_REQUIRED"), ends("INPUT_REQUIRED"), "passed"},
		"takes anything":      {stayInput, works, works, "format-accepted invalid-accepted passed"},
		"ignores formats":     {lax, works, errs(-32602), "format-accepted passed"},
		"refuses the limit":   {offByOne, works, errs(-32602), "passed valid-refused"},
		"rejects the limit":   {offByOne, works, ends("REJECTED"), "boundary-declined passed"},
		"internal error":      {stayInput, works, errs(-32603), "invalid-crashes passed"},
		"500":                 {stayInput, page(500, "Oops"), errs(-32602), "passed valid-crashes"},
		"refuses all":         {stayInput, errs(-32602), errs(-32602), "skipped valid-refused"},
		"fails, but tells":    {stayInput, ends("FAILED"), errs(-32602), "boundary-declined passed valid-declined"},
		"wrong result":        {stayInput, completes(`[{"data":{"total":"5"}}]`), errs(-32602), "passed result-breaks-schema"},
		"no data":             {stayInput, completes(agenttest.TextParts("Five")), errs(-32602), "passed result-has-no-data"},
		"chats":               {stayInput, chats, chats, "skipped"},
	} {
		h := newHarness(t, serve(t, stayCard, tc.own, tc.valid, tc.invalid).URL)
		got := verdicts(h.check(t.Context(), Options{}))
		tripped += " " + got + " "
		if got != tc.want {
			t.Errorf("%s: got %q, want %q", name, got, tc.want)
		}
	}

	for _, rule := range Rules {
		if !strings.Contains(tripped, " "+strings.TrimPrefix(rule.ID, "contract-")+" ") || rule.Demand == "" || rule.Fix == "" {
			t.Errorf("%s is never tripped, or not explained", rule.ID)
		}
	}
}

func TestATrialLeadsToItsInputAndItsTraffic(t *testing.T) {
	lax := strings.Replace(stayInput, `"minimum":1`, `"minimum":0`, 1)
	agent := serve(t, stayCard, lax, completes(`[{"data":{}}]`), ends("INPUT_REQUIRED"))
	h := newHarness(t, agent.URL)
	topics := map[string]bool{}
	var got []string

	for _, trial := range h.check(t.Context(), Options{}) {
		topics[trial.Topic] = true
		if strings.Contains(trial.Subject, "minimum") {
			found := trial.Findings[0]
			got = append(got, fmt.Sprint(trial.Subject, "|", trial.SkillID, "|", trial.Input, "|", found.Pointer, "|", found.Message))
		}
	}

	want := []string{
		`Skill · nights = 1, at the minimum of 1|s|{"nights":1}|/total|The result breaks the output schema at /total (a: Required)`,
		`Skill · nights = 0, below the minimum of 1|s|{"nights":0}|/nights|` +
			`The input breaks the schema (nights = 0, below the minimum of 1), and the task was completed`,
	}

	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}

	sent := CountCases(h.card, Options{})
	calls := agent.Calls()
	if len(topics) != sent || strings.Count(calls, "SendStreamingMessage") != sent || strings.Count(calls, "CancelTask") != 6 {
		t.Errorf("%d topics and %d cases, for %s", len(topics), sent, calls)
	}
	if skill := agent.Requests()[0].At("/params/message/metadata/skillId"); skill.Str() != "s" {
		t.Errorf("the skill was %s", skill)
	}
}

func TestWhatCannotBeJudgedStopsEarly(t *testing.T) {
	skill := jsondoc.MustParse(stayCard).At("/skills/0")
	twoSkills := jsondoc.MustParse(stayCard).With("skills", jsondoc.NewArray(skill, skill.With("id", jsondoc.NewString("other")))).String()
	for reason, tc := range map[string]struct {
		behaviour
		sent int
	}{
		"the agent needs a sign-in":           {page(401, ""), 2},
		"the task needs a sign-in":            {ends("AUTH_REQUIRED"), 2},
		"the message did not reach the skill": {errs(-32601), 2},
		"the agent is busy or unavailable":    {page(429, ""), 1},
		"the agent took longer than 300 ms":   {hangs, 2},
		"the agent could not be reached":      {nil, 0},
	} {
		agent := serve(t, twoSkills, "true", tc.behaviour, nil)
		h := newHarness(t, agent.URL)
		options := Options{}
		if tc.behaviour == nil {
			agent.Stop()
			h.client.Close()
		} else if strings.Contains(reason, "longer") {
			options.CaseTimeout = 300 * time.Millisecond
		}

		trials := h.check(t.Context(), options)
		last := trials[len(trials)-1].Skipped
		sent := strings.Count(agent.Calls(), "Send")
		if verdicts(trials) != "skipped" || last != "Not sent, since "+reason || sent > tc.sent {
			t.Errorf("%s: got %s and %q, after %s", reason, verdicts(trials), last, agent.Calls())
		}
	}
}

func TestCancellingSkipsTheRest(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()

	cancelAndHang := func(r agenttest.Reply) {
		cancel()
		hangs(r)
	}

	agent := serve(t, stayCard, "true", cancelAndHang, nil)
	for _, trial := range newHarness(t, agent.URL).check(ctx, Options{}) {
		if trial.Skipped != cancelledReason {
			t.Errorf("got %+v", trial)
		}
	}
}

func TestASkillWithNoCasesIsSkipped(t *testing.T) {
	for reason, tc := range map[string]struct{ skillFields, skillID string }{
		"It has no input schema":       {`"examples":["{\"a\":1}"]`, "s"},
		"No valid input could be made": {`"inputSchema":{"type":"string","minLength":2,"maxLength":1}`, "s"},
		"The card has no such skill":   {"", "other"},
	} {
		agent := agenttest.Start(t, agenttest.WithSkill(tc.skillFields), agenttest.CompleteAtOnce)
		trials := newHarness(t, agent.URL).check(t.Context(), Options{Skills: []string{tc.skillID}})
		if !strings.HasPrefix(trials[0].Skipped, reason) || agent.Calls() != "" {
			t.Errorf("got %+v", trials)
		}
	}
}

func TestAPasswordIsSentButNeverReported(t *testing.T) {
	const login = `{"required":["pin"],"properties":{"pin":{"type":"string","format":"password","pattern":"^open","examples":["open-sesame"]}}}`
	agent := agenttest.Start(t, agenttest.WithSkill(`"inputSchema":`+login), agenttest.Echo)
	trials := newHarness(t, agent.URL).check(t.Context(), Options{})
	report := fmt.Sprintf("%+v", trials)
	if strings.Contains(report, "sesame") || !strings.Contains(agent.Requests()[0].Body, "open-sesame") {
		t.Error(report)
	}
}
