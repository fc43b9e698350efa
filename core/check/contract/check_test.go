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
	for name, try := range map[string]struct {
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
		"no data":             {stayInput, completes(agenttest.Text("Five")), errs(-32602), "passed result-has-no-data"},
		"chats":               {stayInput, chats, chats, "skipped"},
	} {
		b := newBench(t, serve(t, stayCard, try.own, try.valid, try.invalid).URL)
		got := verdicts(b.check(t.Context(), Options{}))
		tripped += " " + got + " "
		if got != try.want {
			t.Errorf("%s: got %q, want %q", name, got, try.want)
		}
	}

	for _, rule := range Rules {
		if !strings.Contains(tripped, " "+strings.TrimPrefix(rule.ID, "contract-")+" ") || rule.Demand == "" || rule.Fix == "" {
			t.Errorf("%s is never tripped, or not explained", rule.ID)
		}
	}
}

func TestATrialLeadsToItsInputAndItsTraffic(t *testing.T) {
	agent := serve(t, stayCard, strings.Replace(stayInput, `"minimum":1`, `"minimum":0`, 1), completes(`[{"data":{}}]`), ends("INPUT_REQUIRED"))
	b := newBench(t, agent.URL)
	topics := map[string]bool{}
	var got []string

	for _, trial := range b.check(t.Context(), Options{}) {
		topics[trial.Topic] = true
		if strings.Contains(trial.Subject, "minimum") {
			found := trial.Findings[0]
			got = append(got, fmt.Sprint(trial.Subject, "|", trial.SkillID, "|", trial.Input, "|", found.Pointer, "|", found.Message))
		}
	}

	want := []string{
		`Skill · nights = 1, at the minimum of 1|s|{"nights":1}|/total|The result breaks the output schema at /total (a: Required)`,
		`Skill · nights = 0, below the minimum of 1|s|{"nights":0}|/nights|The input breaks the schema (nights = 0, below the minimum of 1), and the task was completed`,
	}

	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}

	sent := Count(b.card, Options{})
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
	for reason, try := range map[string]struct {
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
		agent := serve(t, twoSkills, "true", try.behaviour, nil)
		b := newBench(t, agent.URL)
		options := Options{}
		if try.behaviour == nil {
			agent.Stop()
			b.client.Close()
		} else if strings.Contains(reason, "longer") {
			options.Patience = 300 * time.Millisecond
		}

		trials := b.check(t.Context(), options)
		if last := trials[len(trials)-1].Skipped; verdicts(trials) != "skipped" || last != "Not sent, since "+reason || strings.Count(agent.Calls(), "Send") > try.sent {
			t.Errorf("%s: got %s and %q, after %s", reason, verdicts(trials), last, agent.Calls())
		}
	}
}

func TestCancellingSkipsTheRest(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()

	agent := serve(t, stayCard, "true", func(r agenttest.Reply) { cancel(); hangs(r) }, nil)
	for _, trial := range newBench(t, agent.URL).check(ctx, Options{}) {
		if trial.Skipped != cancelled {
			t.Errorf("got %+v", trial)
		}
	}
}

func TestASkillWithNoCasesIsSkipped(t *testing.T) {
	for reason, try := range map[string][2]string{
		"It has no input schema":       {`"examples":["{\"a\":1}"]`, "s"},
		"No valid input could be made": {`"inputSchema":{"type":"string","minLength":2,"maxLength":1}`, "s"},
		"The card has no such skill":   {"", "other"},
	} {
		agent := agenttest.Start(t, agenttest.WithSkill(try[0]), agenttest.Done)
		if trials := newBench(t, agent.URL).check(t.Context(), Options{Skills: try[1:]}); !strings.HasPrefix(trials[0].Skipped, reason) || agent.Calls() != "" {
			t.Errorf("got %+v", trials)
		}
	}
}

func TestAPasswordIsSentButNeverReported(t *testing.T) {
	const login = `{"required":["pin"],"properties":{"pin":{"type":"string","format":"password","pattern":"^open","examples":["open-sesame"]}}}`
	agent := agenttest.Start(t, agenttest.WithSkill(`"inputSchema":`+login), agenttest.Echo)
	trials := newBench(t, agent.URL).check(t.Context(), Options{})
	if report := fmt.Sprintf("%+v", trials); strings.Contains(report, "sesame") || !strings.Contains(agent.Requests()[0].Body, "open-sesame") {
		t.Error(report)
	}
}
