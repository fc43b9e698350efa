package workbench

import "a2adesk/core/base/kv"

// CardDraft is what the card editor holds.
type CardDraft struct {
	// Text may be incomplete or invalid.
	Text string `json:"text"`
	// MockID is the saved agent that last served this card. Serving it again reuses that agent.
	MockID string `json:"mock,omitempty"`
}

// CardDrafts stores the editor's draft, under the key "card".
func (w *Workbench) CardDrafts() kv.Records[CardDraft] {
	return kv.Records[CardDraft]{Bucket: w.Store.Bucket("card-drafts")}
}
