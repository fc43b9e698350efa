package live_test

import (
	"slices"
	"strings"
	"testing"

	"a2adesk/core/base/finding"
	"a2adesk/core/check/live"
	"a2adesk/core/testkit/hosttest"
)

// requirements numbers what a client can check of the specification from outside, with the rules for
// each. Those that are missing below 17 are about the card's text.
var requirements = map[int]string{
	1: "card", 5: "interface", 12: "card-max-age", 13: "card-etag", 16: "card-signature",
	17: "version-unsupported", 18: "version-missing", 19: "version-patch",
	20: "rpc-parse-error rpc-invalid-request", 21: "rpc-unknown-method rpc-invalid-params", 22: "rpc-envelope rpc-content-type",
	23: "error-shape", 24: "error-info", 25: "error-mapping", 26: "rest-content-type", 27: "task-not-found",
	28: "undeclared-streaming", 29: "undeclared-push", 30: "extended-card", 31: "extended-card-auth", 32: "auth-enforced auth-challenge",
	33: "unknown-fields", 34: "list-fields", 35: "list-order", 36: "list-artifacts", 37: "list-page-size", 38: "bindings-agree",
	39: "message-required", 40: "message-unknown-task", 41: "required-extension", 42: "media-type",
	43: "send-result", 44: "required-fields", 45: "enum-names", 46: "timestamps", 47: "task-id-unique context-kept",
	48: "send-waits send-immediate", 49: "history-length history-omitted", 50: "finished-message", 51: "context-inferred context-mismatch",
	52: "finished-cancel", 53: "stream-content-type stream-start", 54: "stream-closes", 55: "subscribe-start finished-subscribe",
	56: "streams-agree", 57: "output-artifacts", 58: "auth-required-message", 59: "push-config push-unknown push-removed push-delete push-stops", 60: "push-delivery",
}

func TestEachRequirementHasItsRules(t *testing.T) {
	for number := 1; number <= 60; number++ {
		if number >= 17 && requirements[number] == "" {
			t.Errorf("%d has no rule", number)
		}

		for name := range strings.FieldsSeq(requirements[number]) {
			if !slices.ContainsFunc(live.Rules, func(rule finding.Rule) bool { return rule.ID == "live-"+name }) {
				t.Errorf("%d needs live-%s", number, name)
			}
		}
	}
}

func TestAnInterfaceGetsOnlyTheRulesOfItsBindingAndVersion(t *testing.T) {
	r := newTester(t, hosttest.Start(t)).check(live.Options{})
	for _, c := range []struct{ subject, rule, want string }{
		{"JSON-RPC · 1.0", "live-rpc-parse-error", "error §9.5"},
		{"JSON-RPC · 0.3", "live-rpc-parse-error", "error §8.1 of 0.3"},
		{"REST · 1.0", "live-rpc-parse-error", ""},
		{"REST · 0.3", "live-version-unsupported", ""},
		{"gRPC · 0.3", "live-auth-required-message", "warning §4.5 of 0.3"},
		{"WebSocket · 1.0", "live-stream-content-type", ""},
		{"JSON-RPC · 1.0", "live-site-answers", ""},
	} {
		got := ""
		if i := slices.IndexFunc(r.trials, func(trial finding.Trial) bool { return trial.Subject == c.subject && trial.Rule.ID == c.rule }); i >= 0 {
			got = string(r.trials[i].Rule.Severity) + " " + r.trials[i].Rule.Section
		}
		if got != c.want {
			t.Errorf("%s on %s: got %q, want %q", c.rule, c.subject, got, c.want)
		}
	}
}
