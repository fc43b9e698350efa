//go:build e2e

package e2e

import (
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"a2adesk/core/base/finding"
	"a2adesk/core/check/live"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/webhook"
)

// flaws collects each distinct finding as "interface: rule: message".
type flaws struct {
	mu     sync.Mutex
	lines  []string
	isSlow bool
}

func (*flaws) Expect(int) {}

func (f *flaws) Report(trial finding.Trial) {
	f.mu.Lock()
	defer f.mu.Unlock()

	for _, found := range trial.Findings {
		// The scene "slow" outlasts the time limit on purpose.
		if f.isSlow && (found.Rule == "live-hang" || found.Rule == "live-result") {
			continue
		}

		line := trial.Subject + ": " + found.Rule + ": " + found.Message
		if !slices.Contains(f.lines, line) {
			f.lines = append(f.lines, line)
		}
	}
}

// sdkFlaws is all that the official JavaScript SDKs get wrong, each as the specification's text confirms.
var sdkFlaws = map[string][]string{
	"v1": {
		// §13.3: the extended card must need authentication. These agents are set up with none.
		"JSON-RPC · 1.0: live-extended-card-auth: The extended card was given without credentials",
		"REST · 1.0: live-extended-card-auth: The extended card was given without credentials",
		"gRPC · 1.0: live-extended-card-auth: The extended card was given without credentials",
		// §3.6: patch numbers "MUST not be considered when clients and servers negotiate".
		"JSON-RPC · 1.0: live-version-patch: A request in version 1.0.1 gave VersionNotSupportedError (-32009), where 1.0 gave TaskNotFoundError (-32001)",
		"REST · 1.0: live-version-patch: A request in version 1.0.1 gave VersionNotSupportedError (400), where 1.0 gave TaskNotFoundError (404)",
		"gRPC · 1.0: live-version-patch: A request in version 1.0.1 gave VersionNotSupportedError (FAILED_PRECONDITION), where 1.0 gave TaskNotFoundError (NOT_FOUND)",
		// §9.5 has -32600 for JSON that "is not a valid Request object". The SDK says so in words, under -32602.
		`JSON-RPC · 1.0: live-rpc-invalid-request: A request with "jsonrpc": "1.0" gave InvalidParamsError (-32602), not InvalidRequestError (-32600)`,
		"JSON-RPC · 1.0: live-rpc-invalid-request: A request without a method gave InvalidParamsError (-32602), not InvalidRequestError (-32600)",
		// §5.7: implementations should "reject messages with missing required fields". The SDK checks only the id.
		"JSON-RPC · 1.0: live-message-required: A message without role gave no error, not a validation error",
		"JSON-RPC · 1.0: live-message-required: A message without parts gave no error, not a validation error",
		"REST · 1.0: live-message-required: A message without role gave no error, not a validation error",
		"REST · 1.0: live-message-required: A message without parts gave no error, not a validation error",
		"gRPC · 1.0: live-message-required: A message without role gave no error, not a validation error",
		"gRPC · 1.0: live-message-required: A message without parts gave no error, not a validation error",
		// §3.1.1 has this error for an unsupported media type, and §3.3.2 says that all input must be validated.
		// The card takes only text and JSON, and yet a task is started.
		"JSON-RPC · 1.0: live-media-type: A file of type model/x.a2adesk-probe gave no error, not ContentTypeNotSupportedError (-32005)",
		"REST · 1.0: live-media-type: A file of type model/x.a2adesk-probe gave no error, not ContentTypeNotSupportedError (400)",
		"gRPC · 1.0: live-media-type: A file of type model/x.a2adesk-probe gave no error, not ContentTypeNotSupportedError (INVALID_ARGUMENT)",
	},
	"v03": {
		// §7.10 asks the same as 1.0's §13.3.
		"JSON-RPC · 0.3: live-extended-card-auth: The extended card was given without credentials",
		"REST · 0.3: live-extended-card-auth: The extended card was given without credentials",
		"gRPC · 0.3: live-extended-card-auth: The extended card was given without credentials",
		// §8.1 has -32602 for a "missing required field". The SDK looks for the task "undefined".
		"JSON-RPC · 0.3: live-rpc-invalid-params: Getting a task without an id gave TaskNotFoundError (-32001), not InvalidParamsError (-32602)",
		// The same line of §8.1, and the schema requires both.
		"JSON-RPC · 0.3: live-message-required: A message without role gave no error, not a validation error",
		"JSON-RPC · 0.3: live-message-required: A message without parts gave no error, not a validation error",
		// §8.2, and §3.2.3 wants statuses "that correspond to A2A error types". The SDK fails in writing the error of a stream.
		"REST · 0.3: live-task-not-found: Subscribing to an unknown task gave InternalError (500), not TaskNotFoundError (404)",
		// §8.2: servers should use this error "where applicable".
		"JSON-RPC · 0.3: live-media-type: A file of type model/x.a2adesk-probe gave no error, not ContentTypeNotSupportedError (-32005)",
		"REST · 0.3: live-media-type: A file of type model/x.a2adesk-probe gave no error, not ContentTypeNotSupportedError (400)",
		"gRPC · 0.3: live-media-type: A file of type model/x.a2adesk-probe gave no error, not ContentTypeNotSupportedError (INVALID_ARGUMENT)",
	},
}

func TestTheJavaScriptSDKsBreakOnlyTheRulesThatWeKnowOf(t *testing.T) {
	for version, want := range sdkFlaws {
		t.Run(version, func(t *testing.T) {
			c := client.New("test")
			defer c.Close()

			webhooks := webhook.NewReceiver(&c.Traffic)
			defer webhooks.Close()

			found, err := c.FindCard(t.Context(), client.Ref{URL: interopAgent(t, version)})
			if err != nil {
				t.Fatal(err)
			}

			options := live.Options{AllowSend: true, Webhooks: webhooks, TaskTimeout: 4 * time.Second}
			for _, at := range found.Card.Interfaces {
				target, err := client.ChooseTarget(found.Card, client.Preference{Binding: at.Binding})
				if err != nil {
					t.Fatal(err)
				}
				options.Targets = append(options.Targets, target)
			}

			got := new(flaws)
			for _, options.Text = range []string{"", "hello", "ask", "slow"} {
				got.isSlow = options.Text == "slow"
				live.Check(t.Context(), c, found, options, got)
			}

			if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got.lines))); diff != "" {
				t.Error(diff)
			}
		})
	}
}
