package agents

import (
	"bytes"

	"a2adesk/core/base/kv"
)

// recordsBucket is written last in every change, so it is the only one to watch and to lock.
const recordsBucket = "agents"

// lock keeps out every other change, from this process or another, and brings the list up to date.
func (r *Registry) lock() (unlock func(), err error) {
	r.writeMu.Lock()

	unlockBucket, err := kv.Lock(r.buckets.records.Bucket, r.reload)
	if err != nil {
		r.writeMu.Unlock()
		return nil, err
	}

	unlock = func() {
		unlockBucket()
		r.writeMu.Unlock()
	}

	return unlock, nil
}

// Reload takes in what another process has written to a bucket, if that is the registry's.
func (r *Registry) Reload(bucket string) error {
	if bucket != recordsBucket {
		return nil
	}

	unlock, err := r.lock()
	if err == nil {
		unlock()
	}

	return err
}

// reload replaces the list with the stored one. The caller holds writeMu.
func (r *Registry) reload() error {
	records, err := r.buckets.records.All("")
	if err != nil {
		return err
	}

	known := map[string]Agent{}
	for _, agent := range r.List() {
		known[agent.ID] = agent
	}

	latest := make([]Agent, 0, len(records))
	for _, record := range records {
		if record.ID != "" { // At the start, another process may remove it while the list is read.
			latest = append(latest, r.withRecord(known[record.ID], record))
		}
	}

	r.updateList(func([]Agent) []Agent { return latest })
	return nil
}

// withRecord returns an agent, which is zero if it is new, with a stored record.
func (r *Registry) withRecord(agent Agent, record Record) Agent {
	loadCard := r.buckets.cardLoader(record)
	if agent.loadCard == nil {
		return Agent{Record: record, loadCard: loadCard}
	}

	if isStoredAlike(agent.Record, record) {
		return agent
	}

	// A new revision rebuilds the agent's forms, so a mere refresh or a new name must not make one.
	earlier, _ := agent.Card()
	latest, _ := loadCard()
	if !isStoredAlike(earlier.Source, latest.Source) || !isStoredAlike(agent.Attached, record.Attached) {
		agent.Revision++
		agent.loadCard = loadCard
	}

	agent.Record = record
	return agent
}

func isStoredAlike[T any](a, b T) bool {
	first, _ := kv.Marshal(a) // Both have been stored, so they encode.
	second, _ := kv.Marshal(b)

	return bytes.Equal(first, second)
}
