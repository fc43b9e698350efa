package agents

import (
	"fmt"
	"strings"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
)

// CardVersion is a public card as it was when it was first seen.
type CardVersion struct {
	Seen   time.Time   `json:"seen"`
	Source card.Source `json:"source"`
}

// versionKey returns the key of an agent's version. The numbers start at 1.
func versionKey(agentID string, number int) string {
	return fmt.Sprintf("%s/%09d", agentID, number)
}

// CardVersions returns up to limit versions of an agent's card, newest first.
func (r *Registry) CardVersions(agentID string, limit int) ([]CardVersion, error) {
	agent, _ := r.Get(agentID)

	var versions []CardVersion
	for number := agent.VersionCount; number > 0 && len(versions) < limit; number-- {
		version, _, err := r.buckets.versions.Load(versionKey(agentID, number))
		versions = append(versions, version)
		if err != nil {
			return versions, err
		}
	}

	return versions, nil
}

// addVersion stores a card as the agent's next version, unless it has the same content as the previous card.
func (b *buckets) addVersion(agent *Agent, previous *card.Card, found client.Found) error {
	if previous != nil && agent.VersionCount > 0 && haveSameContent(previous, found.Card) {
		return nil
	}

	agent.VersionCount++
	if agent.VersionCount > 1 {
		agent.Changed = agent.Fetched
	}

	version := CardVersion{Seen: agent.Fetched, Source: found.Source}
	version.Source.Extended = nil

	return b.versions.Save(versionKey(agent.ID, agent.VersionCount), version)
}

func (b *buckets) deleteVersions(agentID string) error {
	keys, err := b.versions.Keys(agentID + "/")
	if err != nil {
		return err
	}
	return b.versions.Delete(keys...)
}

// haveSameContent compares two public cards. It ignores their formatting, their signatures, and any text
// in which a secret is masked, because signing in changes what is masked.
func haveSameContent(a, b *card.Card) bool {
	first := publicDoc(a)
	second := publicDoc(b)

	isIgnored := func(pointer string, _ *jsondoc.Value) bool {
		return pointer == "/signatures" || isMasked(first.At(pointer)) || isMasked(second.At(pointer))
	}

	return jsondoc.Equal(first.Without(isIgnored), second.Without(isIgnored))
}

// publicDoc returns the JSON of a card or, for an extended card, of the public one.
func publicDoc(c *card.Card) *jsondoc.Value {
	if c.Public != nil {
		return c.Public.Doc
	}
	return c.Doc
}

func isMasked(value *jsondoc.Value) bool {
	return strings.Contains(value.Str(), secret.Masked)
}
