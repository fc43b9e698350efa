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
			b := newBench(t, server.URL(agent), auth.Credential{Slot: card.KeySlot}.WithSecret(demo.BillingKey))
			// Each interface gets another seed, and the first gets every case that there is.
			for i, each := range b.card.Interfaces {
				options := Options{Seed: uint64(i), PerSkill: map[int]int{0: 1000}[i]}
				b.preference = client.Preference{Binding: each.Binding, Version: each.Version}
				for _, trial := range b.check(t.Context(), options) {
					for _, found := range trial.Findings {
						if found.Severity.Reaches(finding.Warning) {
							t.Errorf("%s, %s: %+v", each.Title(), trial.Subject, found)
						}
					}

					// The key may not refund.
					if trial.Skipped != "" && trial.SkillID != "ask-hotel" && (trial.SkillID != "refund-invoice" || !strings.Contains(trial.Skipped, "sign-in")) {
						t.Errorf("%s, %s: %s", each.Title(), trial.Subject, trial.Skipped)
					}
				}
			}
		})
	}
}
