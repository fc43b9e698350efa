package contract

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"a2adesk/core/base/finding"
	"a2adesk/core/testkit/agenttest"
)

func says(text string) behaviour { return completes(agenttest.TextParts(text)) }

func TestEachAnswerIsJudged(t *testing.T) {
	const trace = `Traceback (most recent call last)`

	offByOne := strings.Replace(stayInput, `"maximum"`, `"exclusiveMaximum"`, 1)
	fewNights := strings.Replace(stayInput, `"maximum":9`, `"maximum":4`, 1)
	anyDate := strings.Replace(stayInput, `,"format":"date"`, "", 1)
	nullDate := strings.Replace(stayInput, `"type":"string"`, `"type":["string","null"]`, 1)
	digits := strings.Replace(stayInput, `"type":"integer"`, `"type":["integer","string"],"pattern":"^[1-9]$"`, 1)
	refuses := errs(-32602)

	tripped := ""
	for name, tc := range map[string]struct {
		own            string
		valid, invalid behaviour
		want           string
	}{
		"InvalidParams":       {stayInput, works, refuses, "passed"},
		"422":                 {stayInput, works, page(422, `{"detail":"No room"}`), "passed"},
		"an error of its own": {stayInput, works, errs(-32050), "passed"},
		"rejected":            {stayInput, works, ends("REJECTED"), "passed"},
		"failed":              {stayInput, works, ends("FAILED"), "passed"},
		"asks":                {stayInput, works, ends("INPUT_REQUIRED"), "passed"},
		"asks in a result":    {stayInput, works, says("How many nights?"), "passed"},
		"declines in Welsh":   {stayInput, works, says("Mae hynny'n anghywir."), "passed"},
		"declines in a chat":  {stayInput, works, chats, "passed"},
		"declines in data":    {stayInput, works, completes(`[{"data":{"error":"No room"}}]`), "passed"},
		"gives other data":    {stayInput, works, completes(`[{"data":{"hint":"nights"}}]`), "passed skipped"},
		"takes anything":      {stayInput, works, works, "invalid-accepted passed"},
		"ignores formats":     {anyDate, works, refuses, "format-accepted passed"},
		"ignores a null":      {nullDate, works, refuses, "null-accepted passed"},
		"converts digits":     {digits, works, refuses, "conversion-accepted passed"},
		"refuses the limit":   {offByOne, works, refuses, "passed valid-refused"},
		"rejects the limit":   {offByOne, works, ends("REJECTED"), "passed valid-declined"},
		"rejects long stays":  {fewNights, works, ends("REJECTED"), "boundary-declined passed"},
		"internal error":      {stayInput, works, errs(-32603), "invalid-crashes passed"},
		"a stack trace":       {stayInput, works, endsSaying("FAILED", trace), "passed stack-trace"},
		"a broken stream":     {stayInput, works, page(200, "{"), "no-answer passed"},
		"500":                 {stayInput, page(500, "Oops"), refuses, "passed valid-crashes"},
		"refuses all":         {stayInput, refuses, refuses, "skipped valid-refused"},
		"always fails":        {stayInput, ends("FAILED"), refuses, "no-result passed"},
		"always asks":         {stayInput, ends("INPUT_REQUIRED"), ends("INPUT_REQUIRED"), "no-result passed skipped"},
		"wrong result":        {stayInput, wrongTotal, refuses, "passed result-breaks-schema"},
		"no data":             {stayInput, says("Five"), refuses, "passed result-has-no-data"},
		"always apologises":   {stayInput, says("Sorry, no."), refuses, "no-result passed"},
		"ends in a KeyError":  {stayInput, says("KeyError: 'x'"), refuses, "passed valid-crashes"},
		"needs a sign-in":     {stayInput, page(401, ""), refuses, "not-tried skipped"},
	} {
		h := newHarness(t, serve(t, stayCard, tc.own, tc.valid, tc.invalid).URL)
		trials := h.check(t.Context(), Options{})

		// Whether the budget for a skill without results covers every choice is beside the point.
		wasSpared := func(trial finding.Trial) bool { return strings.Contains(trial.Skipped, "gave a result") }
		trials = slices.DeleteFunc(trials, wasSpared)

		got := verdicts(trials)
		tripped += " " + got + " "
		if got != tc.want || len(findings(trials)) > 1 {
			t.Errorf("%s: got %q, want %q: %q", name, got, tc.want, findings(trials))
		}
	}

	for _, rule := range Rules {
		if !strings.Contains(tripped, " "+strings.TrimPrefix(rule.ID, "contract-")+" ") || rule.Demand == "" || rule.Fix == "" {
			t.Errorf("%s is never tripped, or not explained", rule.ID)
		}
	}
}

func TestASkillThatAnswersInTextIsJudgedByItsWording(t *testing.T) {
	for invalid, want := range map[string]string{
		"Booked 0 nights as A17.":     "invalid-accepted passed",
		"Sorry, that is not a stay.":  "passed",
		"Your stay looks a bit short": "passed skipped",
	} {
		textCard := agenttest.WithSkill(`"inputSchema":` + stayInput)
		h := newHarness(t, serve(t, textCard, stayInput, says("Booked 2 nights as B52."), says(invalid)).URL)

		if got := verdicts(h.check(t.Context(), Options{})); got != want {
			t.Errorf("%s: got %q, want %q", invalid, got, want)
		}
	}
}

func TestAFindingLeadsToItsInputAndItsTraffic(t *testing.T) {
	lax := strings.Replace(stayInput, `"minimum":1`, `"minimum":0`, 1)
	agent := serve(t, stayCard, lax, completes(`[{"data":{}}]`), ends("INPUT_REQUIRED"))
	h := newHarness(t, agent.URL)

	var got []string
	for _, trial := range h.check(t.Context(), Options{}) {
		for _, found := range trial.Findings {
			got = append(got, strings.Join([]string{trial.Subject, trial.SkillID, found.Pointer, found.Message}, "|"))

			sent := h.client.Traffic.Records(trial.Topic)
			if curl, _ := sent[0].Curl(); !strings.Contains(curl, trial.Input.String()) {
				t.Errorf("%s leads to %s", trial.Subject, curl)
			}
		}
	}

	want := []string{
		"Skill · only what is required|s|/total|The result breaks the output schema at /total (Required)",
		"Skill · nights = 0, below the minimum of 1|s|/nights|" +
			"The input breaks the schema (nights = 0, below the minimum of 1), and the task was completed",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}

	asked := Count(t.Context(), h.card, Options{}).Invalid - 1
	if cancels := strings.Count(agent.Calls(), "CancelTask"); cancels != asked {
		t.Errorf("%d tasks asked, and %d were cancelled", asked, cancels)
	}
}

func TestWhatCannotBeReachedStopsEarlyAndDoesNotPass(t *testing.T) {
	for reason, tc := range map[string]struct {
		behaviour
		sent int
	}{
		"agent needs a sign-in":           {page(401, ""), 2},
		"task needs a sign-in":            {ends("AUTH_REQUIRED"), 2},
		"message did not reach the skill": {errs(-32601), 2},
		"agent is busy or unavailable":    {page(429, ""), 1},
		"agent could not be reached":      {nil, 1},
	} {
		agent := serve(t, withSecondSkill(stayCard), "true", tc.behaviour, nil)
		h := newHarness(t, agent.URL)
		if tc.behaviour == nil {
			agent.Stop()
			h.client.Close()
		}

		trials := h.check(t.Context(), Options{})
		if got := verdicts(trials); got != "not-tried skipped" {
			t.Fatalf("%s: got %+v", reason, trials)
		}

		last := trials[len(trials)-1].Findings[0]
		if last.Severity != finding.Error || !strings.Contains(last.Message, reason) || h.calls != tc.sent {
			t.Errorf("%s: got %+v after %d calls", reason, last, h.calls)
		}
	}
}

func TestASkillThatOnlyAsksIsAWarningIfAnotherGivesResults(t *testing.T) {
	agent := agenttest.Start(t, withSecondSkill(stayCard), func(request agenttest.Request, reply agenttest.Reply) {
		problems, _ := load(t, stayInput).Validate(request.At("/params/message/parts/0/data"), nil)
		if len(problems) == 0 && request.At("/params/message/metadata/skillId").Str() == "s" {
			works(reply)
		} else {
			ends("INPUT_REQUIRED")(reply)
		}
	})

	trials := newHarness(t, agent.URL).check(t.Context(), Options{})
	last := trials[len(trials)-1]
	if len(findings(trials)) != 1 || last.SkillID != "other" || last.Findings[0].Severity != finding.Warning {
		t.Errorf("got %q, and %+v", findings(trials), last)
	}
}

func TestCancellingFindsNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()

	cancelAndHang := func(r agenttest.Reply) {
		cancel()
		hangs(r)
	}

	h := newHarness(t, serve(t, stayCard, "true", cancelAndHang, nil).URL)
	for _, trial := range h.check(ctx, Options{}) {
		if trial.Skipped != cancelledReason {
			t.Errorf("got %+v", trial)
		}
	}
}

func TestASkillWithNoInputsSaysWhy(t *testing.T) {
	for reason, tc := range map[string]struct{ skillFields, skillID, want string }{
		"It has no input schema":       {`"examples":["{\"a\":1}"]`, "s", "skipped"},
		"No valid input could be made": {`"inputSchema":{"type":"string","minLength":2,"maxLength":1}`, "s", "not-tried"},
		"The card has no such skill":   {"", "other", "not-tried"},
	} {
		agent := agenttest.Start(t, agenttest.WithSkill(tc.skillFields), agenttest.CompleteAtOnce)
		trials := newHarness(t, agent.URL).check(t.Context(), Options{Skills: []string{tc.skillID}})
		if verdicts(trials) != tc.want || !strings.Contains(fmt.Sprint(trials), reason) || agent.Calls() != "" {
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
