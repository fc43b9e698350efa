package agents

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"a2adesk/core/base/kv"
)

// Request is what the composer holds for one skill: a draft, or a request saved by name.
type Request struct {
	Name    string `json:"name,omitempty"`
	SkillID string `json:"skillId"`
	// MediaType picks one of the skill's other input schemas, if it is not empty.
	MediaType string `json:"mediaType,omitempty"`
	// Mode is the editor in use: form, json or text.
	Mode string `json:"mode"`
	// Data is JSON as it was typed, which may be broken.
	Data string `json:"data,omitempty"`
	// Typed holds the text of the form's fields that could not be understood, by pointer.
	Typed  map[string]string `json:"typed,omitempty"`
	Text   string            `json:"text,omitempty"`
	Extras Extras            `json:"extras,omitzero"`
}

// Requests keeps each agent's drafts and saved requests.
type Requests struct{ shelf kv.Records[Request] }

// NewRequests keeps requests on a shelf.
func NewRequests(s kv.Bucket) Requests { return Requests{kv.Records[Request]{Bucket: s}} }

// key hashes the name, since a skill's id may be longer than a key can be.
func key(agentID, kind, name string) string {
	sum := sha256.Sum256([]byte(name))
	return agentID + "/" + kind + "/" + hex.EncodeToString(sum[:12])
}

// Drafts returns an agent's drafts, one for each skill that has been edited.
func (r Requests) Drafts(agentID string) ([]Request, error) { return r.shelf.All(agentID + "/draft/") }

// SaveDraft replaces a skill's draft.
func (r Requests) SaveDraft(agentID string, draft Request) error {
	return r.shelf.Save(key(agentID, "draft", draft.SkillID+"\n"+draft.MediaType), draft)
}

// Saved returns an agent's saved requests, by name.
func (r Requests) Saved(agentID string) ([]Request, error) {
	saved, err := r.shelf.All(agentID + "/saved/")
	slices.SortFunc(saved, func(a, b Request) int { return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return saved, err
}

// Save keeps a request under its name, replacing one that has that name.
func (r Requests) Save(agentID string, request Request) error {
	return r.shelf.Save(key(agentID, "saved", request.Name), request)
}

// Delete removes a saved request.
func (r Requests) Delete(agentID, name string) error {
	return r.shelf.Delete(key(agentID, "saved", name))
}

// Forget removes all that is kept for an agent.
func (r Requests) Forget(agentID string) error {
	keys, err := r.shelf.Keys(agentID + "/")
	if err != nil {
		return err
	}
	return r.shelf.Delete(keys...)
}
