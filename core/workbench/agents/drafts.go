package agents

import (
	"crypto/sha256"
	"encoding/hex"

	"a2adesk/core/base/kv"
)

// Drafts keeps each agent's latest draft for each skill.
type Drafts struct {
	records kv.Records[Draft]
}

// NewDrafts keeps drafts in a bucket.
func NewDrafts(bucket kv.Bucket) Drafts {
	return Drafts{records: kv.Records[Draft]{Bucket: bucket}}
}

// draftKey hashes the skill's id, since that may be longer than a key can be.
func draftKey(agentID string, draft Draft) string {
	sum := sha256.Sum256([]byte(draft.SkillID + "\n" + draft.MediaType))
	return agentID + "/draft/" + hex.EncodeToString(sum[:12])
}

// Latest returns an agent's latest drafts, one for each skill that has been edited.
func (d Drafts) Latest(agentID string) ([]Draft, error) {
	return d.records.All(agentID + "/draft/")
}

// SaveLatest replaces a skill's latest draft.
func (d Drafts) SaveLatest(agentID string, draft Draft) error {
	return d.records.Save(draftKey(agentID, draft), draft)
}

// DeleteAll removes all of an agent's drafts.
func (d Drafts) DeleteAll(agentID string) error {
	keys, err := d.records.Keys(agentID + "/")
	if err != nil {
		return err
	}

	return d.records.Delete(keys...)
}
