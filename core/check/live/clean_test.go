package live_test

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"a2adesk/core/check/live"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/serve/demo"
	"a2adesk/core/serve/teamagent"
	"a2adesk/core/team"
	"a2adesk/core/testkit/hosttest"
	"a2adesk/core/testkit/teamtest"
)

const brisk demo.Speed = 20

func demoAgent(t *testing.T, path string) string {
	t.Helper()
	url, err := serve(t, brisk.Agents()...).URLForPath(path)
	if err != nil {
		t.Fatal(err)
	}
	return url
}

func (r *report) wantPassed(t *testing.T, ids ...string) {
	t.Helper()
	for _, trial := range r.trials {
		if slices.Contains(ids, trial.Rule.ID) && !passed(trial) {
			t.Errorf("%s on %s did not pass: %s", trial.Rule.ID, trial.Subject, trial.Skipped)
		}
	}

	for _, id := range ids {
		if !slices.Contains(r.rules(passed), id) {
			t.Errorf("%s passed nowhere", id)
		}
	}
}

func TestTheDemoAgentsAreClean(t *testing.T) {
	server := serve(t, brisk.Agents()...)
	for _, agent := range server.Agents {
		if agent.Path == demo.FaultyPath || agent.Guard != nil { // Each has a test of its own.
			continue
		}

		t.Run(agent.Path, func(t *testing.T) {
			t.Parallel()

			u := newTester(t, server.URL(agent))
			u.check(live.Options{AllowSend: true, WithContractTests: true}).wantClean(t)
			for _, skill := range u.found.Card.Skills {
				u.check(live.Options{AllowSend: true, SkillID: skill.ID}).wantClean(t)
			}
		})
	}
}

func TestTheScriptedAgentKeepsTheProtocolInEachScene(t *testing.T) {
	mustFail := map[string][]string{"fail": {"live-result"}, "slow": {"live-hang", "live-result"}}

	for text, mustPass := range map[string][]string{
		"":       {"live-send-waits", "live-output-artifacts", "live-finished-cancel", "live-push-delivery", "live-bindings-agree", "live-list-artifacts"},
		"hello":  {"live-send-result", "live-stream-start", "live-stream-closes"},
		"ask":    {"live-context-inferred", "live-context-mismatch", "live-history-length", "live-subscribe-start", "live-push-config", "live-push-delete", "live-push-unknown", "live-cancel-holds"},
		"fail":   {"live-finished-message", "live-finished-subscribe"},
		"chunks": {"live-required-fields", "live-enum-names", "live-timestamps", "live-same-artifacts", "live-same-state", "live-after-end", "live-still-up"},
		"slow":   {"live-streams-agree", "live-stream-closes", "live-send-immediate", "live-push-stops", "live-finished-subscribe"},
	} {
		t.Run(text, func(t *testing.T) {
			options := live.Options{AllowSend: true, Text: text}
			if text == "slow" {
				options.TaskTimeout = 3 * time.Second
			}

			r := newTester(t, hosttest.Start(t)).check(options)
			r.wantFailed(t, mustFail[text]...)
			r.wantPassed(t, mustPass...)
		})
	}
}

func TestBillingIsCleanSignedOutAndIn(t *testing.T) {
	u := newTester(t, demoAgent(t, "billing"))
	public := []string{
		"live-auth-challenge", "live-auth-enforced", "live-card", "live-card-etag", "live-card-max-age", "live-card-signature", "live-extended-card-auth",
	}
	u.check(live.Options{}).wantClean(t)

	signedOut := u.check(live.Options{AllowSend: true})
	signedOut.wantFailed(t, "live-result")
	if diff := cmp.Diff(public, signedOut.rules(passed)); diff != "" {
		t.Errorf("signed out, these passed: %s", diff)
	}

	u.signIn(demo.BillingAPIKey)
	r := u.check(live.Options{AllowSend: true})
	r.wantClean(t)
	r.wantPassed(t, append(public, "live-interface", "live-extended-card", "live-send-waits")...)
	r = u.check(live.Options{AllowSend: true, SkillID: "refund-invoice"})
	r.wantClean(t)
	r.wantPassed(t, "live-auth-required-message")
}

func TestAServedTeamIsClean(t *testing.T) {
	c := client.New("test")
	runs, _ := run.NewManager(c, nil)
	teams, _ := team.NewManager(runs, nil)
	t.Cleanup(func() {
		teams.Close()
		runs.Close()
		c.Close()
	})

	members, err := team.Parse([]byte("name: Forecasters\nmembers: [" + demoAgent(t, "weather") + "]"))
	if err != nil {
		t.Fatal(err)
	}

	agent, _, err := teamagent.New(t.Context(), members, team.Environment{}, teamtest.NewFinder(c, nil), teams, 0)
	if err != nil {
		t.Fatal(err)
	}

	r := newTester(t, serve(t, agent).URL(agent)).check(live.Options{AllowSend: true})
	r.wantClean(t)
	r.wantPassed(t, "live-output-artifacts")
}

func TestTheFaultyAgentShowsItsFaults(t *testing.T) {
	u := newTester(t, demoAgent(t, demo.FaultyPath))
	for _, c := range []struct {
		options live.Options
		want    []string
	}{
		{live.Options{}, []string{"live-list-page-size", "live-task-not-found"}},
		{live.Options{AllowSend: true}, []string{
			"live-history-omitted", "live-list-artifacts", "live-list-page-size",
			"live-required-fields", "live-task-not-found",
		}},
	} {
		if diff := cmp.Diff(c.want, u.check(c.options).rules(failed)); diff != "" {
			t.Errorf("with %+v: %s", c.options, diff)
		}
	}
}
