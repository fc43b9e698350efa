package demo

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"a2adesk/core/base/kv"
	"a2adesk/core/serve/host"
)

// maxStoredContexts is how many records there may be, for all agents, before the older half is deleted.
const maxStoredContexts = 10_000

// storedContexts is where one agent keeps its contexts across restarts. Its bucket is nil if it does not.
type storedContexts struct {
	bucket kv.Bucket
	agent  string
}

// storedContext is what an agent has settled in one context.
type storedContext[T any] struct {
	Saved   time.Time `json:"saved"`
	Settled T         `json:"settled"`
}

// StoreContexts has the trip's specialists keep their conversations in a bucket, so that a restart undoes no choice.
// It must be called before the agents are served.
func StoreContexts(agents []host.Agent, bucket kv.Bucket) {
	_ = pruneContexts(bucket, maxStoredContexts) // The next start tries again.

	for _, agent := range agents {
		if e, hasSkills := agent.Executor.(*executor); hasSkills {
			e.contexts = storedContexts{bucket: bucket, agent: agent.Path}
		}
	}
}

func pruneContexts(bucket kv.Bucket, limit int) error {
	keys, err := bucket.Keys("")
	if err != nil || len(keys) <= limit {
		return err
	}

	saved := map[string]time.Time{}
	for _, key := range keys {
		record, _, _ := kv.Load[storedContext[struct{}]](bucket, key) // A damaged one counts as the oldest.
		saved[key] = record.Saved
	}

	slices.SortFunc(keys, func(a, b string) int { return saved[a].Compare(saved[b]) })
	return bucket.Delete(keys[:len(keys)/2]...)
}

func (t *task) contextKey() string {
	return fmt.Sprintf("%s/%x", t.contexts.agent, sha256.Sum256([]byte(t.request.ContextID)))
}

// recall returns what is remembered of a task's context, from the bucket if the agent has one.
func (m *memory[T]) recall(t *task) T {
	if t.contexts.bucket == nil {
		return m.get(t.request.ContextID)
	}

	// Without its record the agent starts afresh, and says what it understood.
	record, _, _ := kv.Load[storedContext[T]](t.contexts.bucket, t.contextKey())
	return record.Settled
}

// remember is the inverse of recall. It fails the task if the next message would not find the value.
func (m *memory[T]) remember(t *task, settled T) {
	if t.contexts.bucket == nil {
		m.set(t.request.ContextID, settled)
		return
	}

	record := storedContext[T]{Saved: time.Now(), Settled: settled}
	if err := kv.Save(t.contexts.bucket, t.contextKey(), record); err != nil {
		t.setStatus(a2a.TaskStateFailed, a2a.NewTextPart("The conversation could not be saved: "+err.Error()))
		t.stopped = true
	}
}
