package agents

import (
	"bytes"

	"a2adesk/core/base/kv"
	"a2adesk/core/connect/client"
)

// sharedKey is the one record of the shared settings.
const sharedKey = "agents"

// SharedSettings lists the saved agents that have a chosen interface or attached schemas. The registry keeps
// this copy outside the store, so that a command can apply those settings without opening the store.
type SharedSettings []Record

// ReadSharedSettings reads the copy. If there is no map or no copy, the list is empty.
func ReadSharedSettings(from kv.Map) (SharedSettings, error) {
	if from == nil {
		return nil, nil
	}

	shared, _, err := kv.Load[SharedSettings](from, sharedKey)
	return shared, err
}

// Match is like Registry.Match. The agent has no card.
func (s SharedSettings) Match(ref client.Ref, cardURL string) (Agent, bool) {
	for _, record := range s {
		if record.isAt(ref, cardURL) {
			return Agent{Record: record}, true
		}
	}

	return Agent{}, false
}

// updateShared brings the copy up to date. The caller holds writeMu.
func (r *Registry) updateShared() error {
	var shared SharedSettings
	for _, agent := range r.List() {
		if agent.Preference == (client.Preference{}) && len(agent.Attached) == 0 {
			continue
		}

		shared = append(shared, Record{
			ID:         agent.ID,
			Nickname:   agent.Nickname,
			Ref:        agent.Ref,
			Preference: agent.Preference,
			Attached:   agent.Attached,
			CardName:   agent.CardName,
			CardURL:    agent.ownCardURL(),
		})
	}

	if len(shared) == 0 {
		return r.shared.Delete(sharedKey)
	}

	encoded, err := kv.Marshal(shared)
	if err != nil {
		return err
	}

	current, _ := r.shared.Get(sharedKey) // One that cannot be read is replaced.
	if bytes.Equal(current, encoded) {
		return nil
	}

	return r.shared.Put(sharedKey, encoded)
}
