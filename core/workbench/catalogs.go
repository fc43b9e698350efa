package workbench

import (
	"context"
	"fmt"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/limit"
	"a2adesk/core/connect/catalog"
	"a2adesk/core/workbench/agents"
)

func candidatesOf(items []catalog.Item) []agents.Candidate {
	candidates := make([]agents.Candidate, len(items))
	for i, item := range items {
		candidates[i] = agents.Candidate{
			Ref:        item.Ref,
			Identifier: item.Identifier,
			Nickname:   item.DisplayName,
			CardName:   item.CardName,
			PublicOnly: item.PublicOnly,
		}
	}
	return candidates
}

// MatchCatalogItems returns the saved agent that matches each of a catalog's items, or a zero Agent where none does.
// It makes no network request, but may read cards from the store.
func (w *Workbench) MatchCatalogItems(items []catalog.Item) []agents.Agent {
	return w.Agents.MatchCandidates(candidatesOf(items))
}

// ImportAgents adds the items that are not in the list, and returns an outcome for every item.
// If report is not nil, it is called with each outcome as soon as that is known, on the calling goroutine.
func (w *Workbench) ImportAgents(
	ctx context.Context, items []catalog.Item, report func(index int, outcome agents.Outcome),
) []agents.Outcome {
	return w.Agents.Import(ctx, candidatesOf(items), report)
}

// UnlistedReferrals returns the referrals to agents that are not in the list.
// It makes no network request, but may read cards from the store.
func (w *Workbench) UnlistedReferrals(referrals []catalog.Referral) []catalog.Referral {
	candidates := make([]agents.Candidate, len(referrals))
	for i, referral := range referrals {
		candidates[i].Ref = referral.Ref
		if referral.Ref.Pasted != "" {
			candidates[i].CardName = referral.Name
		}
	}

	var unlisted []catalog.Referral
	for i, agent := range w.Agents.MatchCandidates(candidates) {
		if agent.ID == "" {
			unlisted = append(unlisted, referrals[i])
		}
	}

	return unlisted
}

// CatalogExport is the saved agents as a catalog.
type CatalogExport struct {
	Text  string
	Count int
	// Warnings say what was left out, and what would keep the catalog from being imported.
	Warnings []string
}

// ExportAgents writes every saved agent to a catalog, with no secret and no local path.
// It makes no network request, but reads every card from the store.
func (w *Workbench) ExportAgents() CatalogExport {
	var entries []catalog.Entry
	var warnings []string
	usedIdentifiers := map[string]bool{}

	for _, agent := range w.Agents.Saved() {
		public, err := w.Agents.PublicCard(agent)
		if err != nil {
			name := human.Line(agent.Name(), 100)
			warnings = append(warnings, fmt.Sprintf("%s is left out: %s.", name, fault.From(err).Message))
			continue
		}

		// Agents that came from different catalogs may have the same identifier.
		identifier := agent.CatalogIdentifier()
		if usedIdentifiers[identifier] {
			identifier = agent.UniqueIdentifier()
		}
		usedIdentifiers[identifier] = true

		entries = append(entries, catalog.Entry{
			Identifier: identifier,
			Name:       agent.Name(),
			URL:        agent.CardURL,
			Card:       public,
			Secrets:    w.Client.Accounts.For(agent.AccountID()).Secrets(),
		})
	}

	text := catalog.Write(entries)
	if err := limit.Document.Check(len(text)); err != nil {
		warnings = append(warnings, fmt.Sprintf("The catalog is %v, so split it before it is imported.", err))
	}

	return CatalogExport{Text: text, Count: len(entries), Warnings: warnings}
}
