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
			// Each interface gets another seed, and the first gets every case that there is.
			for i, each := range h.card.Interfaces {
				options := Options{Seed: uint64(i)}
				if i == 0 {
					options.CasesPerSkill = 1000
				}

				h.preference = client.Preference{Binding: each.Binding, Version: each.Version}
				for _, trial := range h.check(t.Context(), options) {
					for _, found := range trial.Findings {
						if found.Severity.IsAtLeast(finding.Warning) {
							t.Errorf("%s, %s: %+v", each.Title(), trial.Subject, found)
						}
					}

					// The key is not allowed to refund.
					refundDenied := trial.SkillID == "refund-invoice" && strings.Contains(trial.Skipped, "sign-in")
					hasNoSchema := trial.SkillID == "ask-hotel" || trial.SkillID == "chat"
					if trial.Skipped != "" && !hasNoSchema && !refundDenied {
						t.Errorf("%s, %s: %s", each.Title(), trial.Subject, trial.Skipped)
					}
				}
			}
		})
	}
}
