package history

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"a2adesk/core/base/event"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/kv"
	"a2adesk/core/run"
)

// ConversationRenamed is published when a conversation gets another name.
type ConversationRenamed struct{ event.Base }

// names holds the names that the user has given to conversations. Each is kept under the id of one of its runs,
// because nothing else about a conversation is fixed: even its context may come late.
type names struct {
	saved kv.Records[string]

	// mu serialises changes. The map is replaced rather than modified, so that reading never waits for the disk.
	mu    sync.Mutex
	byRun atomic.Pointer[map[run.ID]string]
}

func (n *names) load(bucket kv.Bucket) error {
	n.saved = kv.Records[string]{Bucket: bucket}

	byRun := map[run.ID]string{}
	keys, err := bucket.Keys("")
	for _, key := range keys {
		id, _ := strconv.ParseUint(key, 10, 64) // We wrote it.
		name, _, loadErr := n.saved.Load(key)

		byRun[run.ID(id)] = name
		err = errors.Join(err, loadErr)
	}

	n.byRun.Store(&byRun)
	return err
}

// of returns the name of a conversation, or "".
func (n *names) of(runs []run.Summary) string {
	byRun := *n.byRun.Load()
	for i := range runs {
		if name := byRun[runs[i].ID]; name != "" {
			return name
		}
	}

	return ""
}

// replace stores some names, and then removes those of other runs.
func (n *names) replace(added map[run.ID]string, removed []run.ID) error {
	n.mu.Lock()
	defer n.mu.Unlock()

	byRun := maps.Clone(*n.byRun.Load())
	defer n.byRun.Store(&byRun)

	for id, name := range added {
		if err := n.saved.Save(id.String(), name); err != nil {
			return err
		}
		byRun[id] = name
	}

	for _, id := range removed {
		if byRun[id] == "" || added[id] != "" {
			continue
		}
		if err := n.saved.Delete(id.String()); err != nil {
			return err
		}
		delete(byRun, id)
	}

	return nil
}

// Rename names a conversation, with any secret in the name masked. An empty name gives it the title of its first
// run again. It waits for the disk.
func (h *History) Rename(c Conversation, name string) error {
	current, found := h.currentFormOf(c)
	if !found {
		return fault.New(fault.Usage, "The conversation has been deleted")
	}

	last, err := h.runs.Open(current.Last().ID)
	if err != nil {
		return err
	}
	h.runs.Client().ProtectSecrets(last.Setup.AgentKey(), last.Setup.Target)

	name = run.ShortTitle(last.Mask().Text(strings.TrimSpace(name)))

	added := map[run.ID]string{}
	if name != "" {
		added[current.ID()] = name
	}

	err = h.names.replace(added, current.RunIDs())
	h.events.Publish(ConversationRenamed{})

	return err
}

// handOverNames gives the name of each run that is about to be deleted to one that stays in its conversation.
// If none stays, the name goes too.
func (h *History) handOverNames(ids []run.ID) error {
	deleted := setOf(ids)
	stays := func(s run.Summary) bool { return !deleted[s.ID] }

	heirs := map[run.ID]string{}
	for id, name := range *h.names.byRun.Load() {
		if !deleted[id] {
			continue
		}

		runs := h.runs.ConversationOf(id)
		if i := slices.IndexFunc(runs, stays); i >= 0 {
			heirs[runs[i].ID] = name
		}
	}

	return h.names.replace(heirs, ids)
}

// adoptNames gives the names that came with imported runs to their conversations, unless those have one.
func (h *History) adoptNames(imported map[run.ID]string) error {
	maps.DeleteFunc(imported, func(id run.ID, _ string) bool { return h.names.of(h.runs.ConversationOf(id)) != "" })

	err := h.names.replace(imported, nil)
	h.events.Publish(ConversationRenamed{})

	return err
}
