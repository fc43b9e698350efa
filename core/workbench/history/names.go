package history

import (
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

func (n *names) load() error {
	keys, err := n.saved.Keys("")
	if err != nil {
		return err
	}

	byRun := map[run.ID]string{}
	for _, key := range keys {
		name, _, err := n.saved.Load(key)
		if err != nil {
			return err
		}

		id, _ := strconv.ParseUint(key, 10, 64) // We wrote it.
		byRun[run.ID(id)] = name
	}

	n.byRun.Store(&byRun)
	return nil
}

func (n *names) reload() error {
	n.mu.Lock()
	defer n.mu.Unlock()

	return n.load()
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

// replace stores the names that choose returns, and then removes those of other runs. No process changes a name
// from when choose is called.
func (n *names) replace(choose func() map[run.ID]string, removed []run.ID) error {
	n.mu.Lock()
	defer n.mu.Unlock()

	unlock, err := kv.Lock(n.saved.Bucket, n.load)
	if err != nil {
		return err
	}
	defer unlock()

	added := choose()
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

	err = h.names.replace(func() map[run.ID]string { return added }, current.RunIDs())
	h.events.Publish(ConversationRenamed{})

	return err
}

// handOverNames gives the name of each run that is about to be deleted to one that stays in its conversation.
// If none stays, the name goes too.
func (h *History) handOverNames(ids []run.ID) error {
	return h.names.replace(func() map[run.ID]string { return h.heirsOf(ids) }, ids)
}

func (h *History) heirsOf(ids []run.ID) map[run.ID]string {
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

	return heirs
}

// adoptNames gives the names that came with imported runs to their conversations, unless those have one.
func (h *History) adoptNames(imported map[run.ID]string) error {
	hasName := func(id run.ID, _ string) bool { return h.names.of(h.runs.ConversationOf(id)) != "" }
	unnamed := func() map[run.ID]string {
		maps.DeleteFunc(imported, hasName)
		return imported
	}

	err := h.names.replace(unnamed, nil)
	h.events.Publish(ConversationRenamed{})

	return err
}
