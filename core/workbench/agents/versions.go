package agents

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/spec/card"
)

// Version is a public card as it was when it was first seen.
type Version struct {
	Seen   time.Time   `json:"seen"`
	Source card.Source `json:"source"`
}

func versionKey(agentID string, number int) string { return fmt.Sprintf("%s/%09d", agentID, number) }

// sameContent overlooks spelling, signatures, and the texts in which signing in has masked something.
func sameContent(a, b *card.Card) bool {
	first := cmp.Or(a.Public, a).Doc
	second := cmp.Or(b.Public, b).Doc
	overlooked := func(pointer string, _ *jsondoc.Value) bool {
		return pointer == "/signatures" || strings.Contains(first.At(pointer).Str()+second.At(pointer).Str(), secret.Masked)
	}
	return jsondoc.Equal(first.Without(overlooked), second.Without(overlooked))
}

// keepVersion adds a card to the agent's history, unless it is as the last one.
func (r *Registry) keepVersion(agent *Agent, last *card.Card, found card.Source, read *card.Card) error {
	if last != nil && agent.Versions > 0 && sameContent(last, read) {
		return nil
	}

	found.Extended = nil
	agent.Versions++
	if agent.Versions > 1 {
		agent.Changed = agent.Fetched
	}
	return r.versions.Save(versionKey(agent.ID, agent.Versions), Version{agent.Fetched, found})
}

// Versions returns up to limit of an agent's cards, newest first.
func (r *Registry) Versions(agentID string, limit int) (versions []Version, err error) {
	agent, _ := r.Get(agentID)
	for number := agent.Versions; number > 0 && len(versions) < limit && err == nil; number-- {
		var version Version
		version, _, err = r.versions.Load(versionKey(agentID, number))
		versions = append(versions, version)
	}
	return versions, err
}

func (r *Registry) forgetVersions(agentID string) error {
	keys, err := r.versions.Keys(agentID + "/")
	if err != nil {
		return err
	}
	return r.versions.Delete(keys...)
}
