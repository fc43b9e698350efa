package live_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"a2adesk/core/base/finding"
	"a2adesk/core/check/live"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/webhook"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/card"
)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("github.com/dlclark/regexp2.runClock"))
}

// report is all that a check told.
type report struct {
	mu       sync.Mutex
	expected int
	trials   []finding.Trial
}

func (r *report) Expect(trials int) { r.expected += trials }

func (r *report) Report(trial finding.Trial) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.trials = append(r.trials, trial)
}

func (r *report) findings() (lines []string) {
	for _, trial := range r.trials {
		for _, f := range trial.Findings {
			lines = append(lines, fmt.Sprintf("%s on %s: %s", f.Rule, trial.Subject, f.Message))
		}
	}

	slices.Sort(lines)
	return lines
}

// rules lists, once each, the rules that have a trial of some kind.
func (r *report) rules(picks func(finding.Trial) bool) (ids []string) {
	for _, trial := range r.trials {
		if picks(trial) {
			ids = append(ids, trial.Rule.ID)
		}
	}

	slices.Sort(ids)
	return slices.Compact(ids)
}

func failed(trial finding.Trial) bool { return len(trial.Findings) > 0 }
func passed(trial finding.Trial) bool { return !failed(trial) && trial.Skipped == "" }

func (r *report) wantClean(t *testing.T) {
	t.Helper()
	if lines := r.findings(); len(lines) > 0 {
		t.Errorf("findings:\n%s", strings.Join(lines, "\n"))
	}
}

// wantFailed requires findings of just these rules, in alphabetical order.
func (r *report) wantFailed(t *testing.T, ids ...string) {
	t.Helper()
	if !slices.Equal(r.rules(failed), ids) {
		t.Errorf("want findings of %q, got:\n%s", ids, strings.Join(r.findings(), "\n"))
	}
}

// tester is someone with an agent's card in hand.
type tester struct {
	*testing.T
	client *client.Client
	found  client.Found
}

func newTester(t *testing.T, url string) *tester {
	t.Helper()
	c := client.New("test")
	t.Cleanup(c.Close)
	found, err := c.FindCard(t.Context(), client.Ref{URL: url})
	if err != nil {
		t.Fatal(err)
	}
	return &tester{t, c, found}
}

func (u *tester) targets() []client.Target { return targetsOf(u, u.found.Card) }

func targetsOf(t testing.TB, c *card.Card) (targets []client.Target) {
	for _, at := range c.Interfaces {
		target, err := client.ChooseTarget(c, client.Preference{Binding: at.Binding, Version: at.Version})
		if err != nil {
			t.Fatal(err)
		}
		targets = append(targets, target)
	}
	return targets
}

func (u *tester) check(options live.Options) *report { return u.checkWithin(u.Context(), options) }

// checkWithin also holds each check to what all must keep.
func (u *tester) checkWithin(ctx context.Context, options live.Options) *report {
	u.Helper()
	options.Agent = "agent"
	options.Topic = "check"
	options.Webhooks = webhook.NewReceiver(&u.client.Traffic)
	defer options.Webhooks.Close()

	if options.Targets == nil {
		options.Targets = u.targets()
	}

	r := new(report)
	live.Check(ctx, u.client, u.found, options, r)
	if len(r.trials) != r.expected {
		u.Errorf("%d trials were expected, and %d came", r.expected, len(r.trials))
	}

	for _, trial := range r.trials {
		if failed(trial) && trial.Skipped != "" {
			u.Errorf("%s both failed and was skipped", trial.Rule.ID)
		}
		if trial.Topic != "" && (!strings.HasPrefix(trial.Topic, "check") || u.client.Traffic.Count(trial.Topic) == 0) {
			u.Errorf("%s has the topic %q, which has no exchanges", trial.Rule.ID, trial.Topic)
		}
	}

	return r
}

func serve(t *testing.T, agents ...host.Agent) *host.Server {
	t.Helper()
	server, err := host.Start(0, nil, agents...)
	if err != nil {
		t.Fatal(err)
	}

	t.Cleanup(func() { _ = server.Close() })
	return server
}
