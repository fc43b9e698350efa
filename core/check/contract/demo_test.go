package contract

import (
	"strings"
	"testing"

	"a2adesk/core/base/finding"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/client"
	"a2adesk/core/serve/demo"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/card"
)

func TestTheDemoAgentsKeepTheirContracts(t *testing.T) {
	server, err := host.Start(0, nil, demo.Speed(50).Agents()...)
	if err != nil {
		t.Fatal(err)
	}

	t.Cleanup(func() { _ = server.Close() })
	for _, agent := range server.Agents {
		if agent.Path == demo.FaultyPath {
			continue
		}

		t.Run(agent.Path, func(t *testing.T) {
			t.Parallel()
			h := newHarness(t, server.URL(agent), auth.Credential{Slot: card.KeySlot}.WithSecret(demo.BillingAPIKey))
			// Each interface gets another seed, and the first gets every input that there is.
			for i, each := range h.card.Interfaces {
				options := Options{Seed: uint64(i), Budget: Budget{Calls: 24}}
				if i == 0 {
					options.Budget.Calls = 1000
				}

				h.preference = client.Preference{Binding: each.Binding, Version: each.Version}
				for _, trial := range h.check(t.Context(), options) {
					for _, found := range trial.Findings {
						isRefundDenied := trial.SkillID == "refund-invoice" && strings.Contains(found.Message, "sign-in")
						if found.Severity.IsAtLeast(finding.Warning) && !isRefundDenied {
							t.Errorf("%s, %s: %+v", each.Title(), trial.Subject, found)
						}
					}
				}
			}
		})
	}
}
