package agents

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"a2adesk/core/base/kv"
)

// Drafts keeps each agent's drafts: the latest for each skill, and those that the user has saved by name.
type Drafts struct {
	records kv.Records[Draft]
}

// NewDrafts keeps drafts in a bucket.
func NewDrafts(bucket kv.Bucket) Drafts {
	return Drafts{records: kv.Records[Draft]{Bucket: bucket}}
}

// draftKey hashes the name, since a skill's id may be longer than a key can be.
func draftKey(agentID, kind, name string) string {
	sum := sha256.Sum256([]byte(name))
	return agentID + "/" + kind + "/" + hex.EncodeToString(sum[:12])
}

// Latest returns an agent's latest drafts, one for each skill that has been edited.
func (d Drafts) Latest(agentID string) ([]Draft, error) {
	return d.records.All(agentID + "/draft/")
}

// SaveLatest replaces a skill's latest draft.
func (d Drafts) SaveLatest(agentID string, draft Draft) error {
	return d.records.Save(draftKey(agentID, "draft", draft.SkillID+"\n"+draft.MediaType), draft)
}

// Saved returns an agent's saved requests, sorted by name.
func (d Drafts) Saved(agentID string) ([]Draft, error) {
	saved, err := d.records.All(agentID + "/saved/")
	slices.SortFunc(saved, func(a, b Draft) int {
		return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})

	return saved, err
}

// Save keeps a draft under its name, replacing one that has that name.
func (d Drafts) Save(agentID string, draft Draft) error {
	return d.records.Save(draftKey(agentID, "saved", draft.Name), draft)
}

// Delete removes a saved request.
func (d Drafts) Delete(agentID, name string) error {
	return d.records.Delete(draftKey(agentID, "saved", name))
}

// DeleteAll removes all of an agent's drafts and saved requests.
func (d Drafts) DeleteAll(agentID string) error {
	keys, err := d.records.Keys(agentID + "/")
	if err != nil {
		return err
	}

	return d.records.Delete(keys...)
}
