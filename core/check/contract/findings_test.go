package contract

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/testkit/agenttest"
)

const tripInput = `{"type":"object","required":["city","seats"],"properties":{
	"city":{"type":"string","examples":["Oslo"]},
	"seats":{"type":"integer","minimum":1,"maximum":90},
	"class":{"enum":["first","second","third"]},
	"flexible":{"type":"boolean"},
	"names":{"type":"array","items":{"type":"string"}}}}`

var tripCard = agenttest.WithSkill(`"inputSchema":` + tripInput + `,"outputSchema":` + stayOutput)

// serveTrips starts an agent that refuses what is invalid. For a valid input, pick returns a behaviour or nil.
func serveTrips(t *testing.T, pick func(input *jsondoc.Value) behaviour) *harness {
	s := load(t, tripInput)

	agent := agenttest.Start(t, tripCard, func(request agenttest.Request, reply agenttest.Reply) {
		input := request.At("/params/message/parts/0/data")
		if problems, _ := s.Validate(input, nil); len(problems) > 0 {
			errs(-32602)(reply)
		} else if picked := pick(input); picked != nil {
			picked(reply)
		} else {
			works(reply)
		}
	})

	return newHarness(t, agent.URL)
}

func when(happens behaviour, holds func(input *jsondoc.Value) bool) func(*jsondoc.Value) behaviour {
	return func(input *jsondoc.Value) behaviour {
		if holds(input) {
			return happens
		}

		return nil
	}
}

func mentions(text string) func(*jsondoc.Value) bool {
	return func(input *jsondoc.Value) bool { return strings.Contains(input.String(), text) }
}

// findings lists the rule and the input of each finding.
func findings(trials []finding.Trial) []string {
	var lines []string
	for _, trial := range trials {
		for _, found := range trial.Findings {
			lines = append(lines, strings.TrimPrefix(found.Rule, "contract-")+" "+trial.Input.String())
		}
	}

	return lines
}

func TestAFailureIsShrunkAndListedOnce(t *testing.T) {
	crash := errs(-32603)
	isOtherCity := func(in *jsondoc.Value) bool { return in.Get("city").Str() != "Oslo" }
	seatsAbove := func(seats float64) func(*jsondoc.Value) bool {
		return func(in *jsondoc.Value) bool { return floatOf(in.Get("seats")) > seats }
	}

	for name, tc := range map[string]struct {
		pick func(*jsondoc.Value) behaviour
		want []string
	}{
		"a threshold": {when(wrongTotal, seatsAbove(41)), []string{`result-breaks-schema {"city":"Oslo","seats":42}`}},
		"a pair": {
			when(crash, func(in *jsondoc.Value) bool { return mentions("third")(in) && in.Get("flexible").IsFalse() }),
			[]string{`valid-crashes {"city":"Oslo","seats":1,"class":"third","flexible":false}`},
		},
		"a character": {
			when(crash, func(in *jsondoc.Value) bool { return mentions("&")(in.Get("names")) }),
			[]string{`valid-crashes {"city":"Oslo","seats":1,"names":["&"]}`},
		},
		"one number": {
			when(crash, func(in *jsondoc.Value) bool { return in.Get("seats").Text() == "13" }),
			[]string{`valid-crashes {"city":"Oslo","seats":13}`},
		},
		"a character in a later item": {
			when(crash, func(in *jsondoc.Value) bool { return mentions("&")(in.At("/names/1")) }),
			[]string{`valid-crashes {"city":"Oslo","seats":1,"names":["Sample names","&"]}`},
		},
		"blank text": {
			when(crash, func(in *jsondoc.Value) bool { return in.Get("city").Str() == " " }),
			[]string{`valid-crashes {"city":" ","seats":1}`},
		},
		"a list's length": {
			when(crash, func(in *jsondoc.Value) bool { return in.Get("names").Len() > 1 }),
			[]string{`valid-crashes {"city":"Oslo","seats":1,"names":["Sample names","Sample names 2"]}`},
		},
		"a missing field": {
			when(crash, func(in *jsondoc.Value) bool { return in.Get("class") == nil }),
			[]string{`valid-crashes {"city":"Oslo","seats":1}`},
		},
		"a crash that would hide a wrong result": {
			func(in *jsondoc.Value) behaviour {
				if in.Get("flexible") != nil {
					return crash
				}
				if mentions("third")(in) && seatsAbove(89)(in) {
					return wrongTotal
				}
				return nil
			},
			[]string{
				`valid-crashes {"city":"Oslo","seats":1,"flexible":true}`,
				`result-breaks-schema {"city":"Oslo","seats":90,"class":"third"}`,
			},
		},
		"a broken connection": {
			when(func(agenttest.Reply) { panic(http.ErrAbortHandler) }, mentions("second")),
			[]string{`no-answer {"city":"Oslo","seats":1,"class":"second"}`},
		},
		"an exception in a failed task": {
			when(endsSaying("FAILED", "KeyError: 'second'"), mentions("second")),
			[]string{`valid-crashes {"city":"Oslo","seats":1,"class":"second"}`},
		},
		"an unknown name": {
			when(errs(-32602), isOtherCity),
			[]string{`boundary-declined {"city":"Other words","seats":1}`},
		},
		"a business rule": {
			when(ends("REJECTED"), seatsAbove(89.5)),
			[]string{`valid-declined {"city":"Oslo","seats":90}`},
		},
		"a failure on many seats": {
			when(ends("FAILED"), seatsAbove(41)),
			[]string{`valid-declined {"city":"Oslo","seats":42}`},
		},
		"an apology": {
			when(says("Sorry, I do not know that city."), isOtherCity),
			[]string{`boundary-declined {"city":"Other words","seats":1}`},
		},
		"text in place of data": {
			when(says("It costs five."), seatsAbove(41)),
			[]string{`result-has-no-data {"city":"Oslo","seats":42}`},
		},
		"a polite reply": {when(completes(agenttest.TextParts("Which city do you mean?")), isOtherCity), nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()

			h := serveTrips(t, tc.pick)
			for seed := range uint64(2) {
				if diff := cmp.Diff(tc.want, findings(h.check(t.Context(), Options{Seed: seed}))); diff != "" {
					t.Errorf("seed %d: %s", seed, diff)
				}
			}
		})
	}
}

func TestOneMistakeInSeveralFieldsIsOneFinding(t *testing.T) {
	h := serveTrips(t, when(errs(-32603), mentions("'")))

	var messages []string
	for _, trial := range h.check(t.Context(), Options{}) {
		for _, found := range trial.Findings {
			messages = append(messages, found.Message)
		}
	}

	if len(messages) != 1 || !strings.Contains(messages[0], "city") || !strings.Contains(messages[0], "names/0") {
		t.Errorf("got %q", messages)
	}
}

func TestAnyItemTwiceIsOneFinding(t *testing.T) {
	h := serveTrips(t, when(errs(-32603), func(in *jsondoc.Value) bool {
		return in.Get("names").Len() > 1 && jsondoc.Equal(in.At("/names/0"), in.At("/names/1"))
	}))

	for seed := range uint64(2) {
		if got := findings(h.check(t.Context(), Options{Seed: seed})); len(got) != 1 {
			t.Errorf("seed %d: got %q", seed, got)
		}
	}
}

func TestAConvertedValueIsOneWarning(t *testing.T) {
	for name, tc := range map[string]struct{ strict, lenient, want string }{
		"digits": {
			strict:  `"type":"integer"`,
			lenient: `"type":["integer","string"],"pattern":"^[0-9]+$"`,
			want:    `conversion-accepted {"city":"Oslo","seats":"1"}`,
		},
		"a boolean": {
			strict:  `"type":"boolean"`,
			lenient: `"enum":[true,false,"true","false"]`,
			want:    `conversion-accepted {"city":"Oslo","seats":1,"flexible":"true"}`,
		},
		"capitals": {
			strict:  `"first"`,
			lenient: `"first","FIRST"`,
			want:    `conversion-accepted {"city":"Oslo","seats":1,"class":"FIRST"}`,
		},
		"any text is an error, and no warning": {
			strict:  `"type":"integer"`,
			lenient: `"type":["integer","string"]`,
			want:    `invalid-accepted {"city":"Oslo","seats":"wrong type"}`,
		},
	} {
		own := strings.Replace(tripInput, tc.strict, tc.lenient, 1)
		h := newHarness(t, serve(t, tripCard, own, works, errs(-32602)).URL)

		if diff := cmp.Diff([]string{tc.want}, findings(h.check(t.Context(), Options{}))); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestAFailureThatDoesNotRepeatIsNotBlamedOnTheInput(t *testing.T) {
	var calls atomic.Int32
	h := serveTrips(t, when(errs(-32603), func(*jsondoc.Value) bool { return calls.Add(1) == 5 }))

	trials := h.check(t.Context(), Options{})
	if len(findings(trials)) != 1 || !strings.Contains(fmt.Sprint(trials), "It does not happen every time") {
		t.Errorf("got %q", findings(trials))
	}
}

func TestAHangIsAFailure(t *testing.T) {
	h := newHarness(t, serve(t, stayCard, "true", hangs, nil).URL)

	trials := h.check(t.Context(), Options{TaskTimeout: 50 * time.Millisecond})
	if got := fmt.Sprint(findings(trials)); got != `[no-answer {"nights":2}]` || h.calls != 2 {
		t.Errorf("got %s after %d calls", got, h.calls)
	}
}

func TestTheCountIsWhatACorrectAgentGets(t *testing.T) {
	h := serveTrips(t, func(*jsondoc.Value) behaviour { return nil })

	trials := h.check(t.Context(), Options{Seed: 3})
	if want := Count(t.Context(), h.card, Options{Seed: 3}).Calls(); h.calls != want || verdicts(trials) != "passed" {
		t.Errorf("%d calls were counted, and %d gave %s", want, h.calls, verdicts(trials))
	}
}

func TestTheBudgetIsKeptAndWhatIsLeftIsNamed(t *testing.T) {
	for _, calls := range []int{1, 7, 20} {
		h := serveTrips(t, when(errs(-32603), mentions("first")))
		trials := h.check(t.Context(), Options{Budget: Budget{Calls: calls}})

		report := fmt.Sprint(trials)
		isNamed := strings.Contains(report, "pairs of choices") && strings.Contains(report, "though it cannot be null")
		if h.calls != calls || !isNamed || !strings.Contains(report, "to keep within the budget of") {
			t.Errorf("a budget of %d gave %d calls, and %s", calls, h.calls, report)
		}
		if found := findings(trials); calls > 1 && len(found) != 1 {
			t.Errorf("a budget of %d found %q", calls, found)
		}
	}
}

func TestSkillsShareTheBudget(t *testing.T) {
	agent := serve(t, withSecondSkill(tripCard), tripInput, works, errs(-32602))
	newHarness(t, agent.URL).check(t.Context(), Options{Budget: Budget{Calls: 30}})

	callsBySkill := map[string]int{}
	for _, request := range agent.Requests() {
		callsBySkill[request.At("/params/message/metadata/skillId").Str()]++
	}

	if diff := cmp.Diff(map[string]int{"s": 15, "other": 15}, callsBySkill); diff != "" {
		t.Error(diff)
	}
}

func TestACheckWithNoTimeDoesNotPass(t *testing.T) {
	h := serveTrips(t, func(*jsondoc.Value) behaviour { return nil })

	trials := h.check(t.Context(), Options{Budget: Budget{Time: -time.Second}})
	if got := verdicts(trials); got != "not-tried" || h.calls > 0 {
		t.Errorf("got %s after %d calls", got, h.calls)
	}
}

func TestALanguageModelThatTurnsOddInputsDownInWordsIsClean(t *testing.T) {
	strict := strings.Replace(tripInput, `"maximum":90`, `"maximum":40`, 1)
	h := newHarness(t, serve(t, tripCard, strict, works, says("That is not something for me.")).URL)

	if got := verdicts(h.check(t.Context(), Options{})); got != "boundary-declined passed" {
		t.Errorf("got %s: %q", got, findings(h.trials))
	}
}

func TestARefusalThatCouldNotBeShrunkIsNoFalseAlarm(t *testing.T) {
	h := serveTrips(t, when(errs(-32602), func(in *jsondoc.Value) bool { return in.Get("city").Str() != "Oslo" }))

	trials := h.check(t.Context(), Options{Budget: Budget{Calls: 6}})
	if got := verdicts(trials); got != "boundary-declined passed skipped" {
		t.Errorf("got %s: %q", got, findings(trials))
	}
}

func TestTwoFieldsThatMustDifferAreOneNote(t *testing.T) {
	const route = `{"required":["origin","target"],"properties":{"origin":{"type":"string"},"target":{"type":"string"}}}`

	published := agenttest.WithSkill(`"inputSchema":` + route)
	agent := agenttest.Start(t, published, func(r agenttest.Request, reply agenttest.Reply) {
		input := r.At("/params/message/parts/0/data")
		problems, _ := load(t, route).Validate(input, nil)

		if len(problems) > 0 || jsondoc.Equal(input.Get("origin"), input.Get("target")) {
			errs(-32602)(reply)
		} else {
			works(reply)
		}
	})

	trials := newHarness(t, agent.URL).check(t.Context(), Options{})
	if got := findings(trials); len(got) != 1 || verdicts(trials) != "boundary-declined passed" {
		t.Errorf("got %q", got)
	}
}
