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
		candidates[i] = agents.Candidate{Ref: item.Ref, Identifier: item.Identifier, Nickname: item.DisplayName, CardName: item.CardName, PublicOnly: item.PublicOnly}
	}
	return candidates
}

// Listed returns the saved agent that each of a catalog's items is, or one with no ID. It contacts no one, and may read cards.
func (w *Workbench) Listed(items []catalog.Item) []agents.Agent {
	return w.Agents.Listed(candidatesOf(items))
}

// ImportAgents adds items that are not skipped, and returns an outcome for each. Report, if it is set,
// is told of each as it is settled, on the calling goroutine.
func (w *Workbench) ImportAgents(ctx context.Context, items []catalog.Item, report func(index int, outcome agents.Outcome)) []agents.Outcome {
	return w.Agents.Import(ctx, candidatesOf(items), report)
}

// Unlisted returns the referrals to agents that are not in the list. It contacts no one, and may read cards.
func (w *Workbench) Unlisted(referrals []catalog.Referral) (unlisted []catalog.Referral) {
	candidates := make([]agents.Candidate, len(referrals))
	for i, referral := range referrals {
		candidates[i].Ref = referral.Ref
		if referral.Ref.Pasted != "" {
			candidates[i].CardName = referral.Name
		}
	}

	for i, agent := range w.Agents.Listed(candidates) {
		if agent.ID == "" {
			unlisted = append(unlisted, referrals[i])
		}
	}

	return unlisted
}

// Export is the saved agents as a catalog.
type Export struct {
	Text  string
	Count int
	// Warnings are sentences on what was left out, or would keep the catalog from being read back.
	Warnings []string
}

// ExportAgents writes every saved agent to a catalog, with no secret and no local path. It contacts no one, and reads every card.
func (w *Workbench) ExportAgents() (export Export) {
	var entries []catalog.Entry
	taken := map[string]bool{}
	for _, agent := range w.Agents.List() {
		public, err := w.Agents.PublicCard(agent)
		if err != nil {
			export.Warnings = append(export.Warnings, fmt.Sprintf("%s is left out: %s.", human.Line(agent.Name(), 100), fault.From(err).Message))
			continue
		}

		identifier := agent.CatalogIdentifier()
		if taken[identifier] { // Two catalogs have used it.
			identifier = agent.OwnIdentifier()
		}

		taken[identifier] = true
		entries = append(entries, catalog.Entry{
			Identifier: identifier, Name: agent.Name(), URL: agent.CardURL, Card: public, Secrets: w.Client.Accounts.For(agent.Home()).Secrets(),
		})
	}

	export.Text = catalog.Write(entries)
	export.Count = len(entries)
	if err := limit.Document.Check(len(export.Text)); err != nil {
		export.Warnings = append(export.Warnings, fmt.Sprintf("The catalog is %v, so split it before it is imported.", err))
	}

	return export
}
