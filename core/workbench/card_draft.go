package workbench

import "a2adesk/core/base/kv"

// CardDraft is what the card editor holds.
type CardDraft struct {
	// Text may be half written.
	Text string `json:"text"`
	// MockID is the saved agent that last served it, which serves it again in place of a new one.
	MockID string `json:"mock,omitempty"`
}

// CardDrafts keeps the editor's draft, under the key "card".
func (w *Workbench) CardDrafts() kv.Records[CardDraft] {
	return kv.Records[CardDraft]{Bucket: w.Store.Bucket("card-drafts")}
}
