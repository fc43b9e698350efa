package run

import (
	"slices"

	"a2adesk/core/base/secret"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// masker turns a run's entries into their masked copies, in order. It holds an entry back while that may end
// with the start of a secret, along with the entries behind it.
type masker struct {
	keeper *secret.Keeper
	agent  string
	stream *secret.Stream
	// held are the true entries whose text is in the stream.
	held []timeline.Entry
	raws []string
}

func (r *Run) newMasker() *masker {
	keeper := r.manager.secrets()
	agent := r.Setup.AgentKey()

	return &masker{keeper: keeper, agent: agent, stream: keeper.NewStream(agent)}
}

// maskedEntries are the copies that a masker has released.
type maskedEntries struct {
	entries []timeline.Entry
	// hidesReceived is set if one of them differs from what the agent sent.
	hidesReceived bool
}

// add takes entries of one kind and operation, and returns the copies that are ready.
func (m *masker) add(entries []timeline.Entry) maskedEntries {
	first := entries[0]
	isOwnMessage := first.Kind == timeline.Sent && (first.Operation.SendsMessage() || first.Operation == protocol.Console)
	if isOwnMessage || first.Kind == timeline.Closed {
		return m.addAfterFlush(entries)
	}

	m.raws = m.raws[:0]
	for _, entry := range entries {
		m.raws = append(m.raws, entry.Raw)
	}
	defer clear(m.raws)

	ready := m.stream.Feed(m.raws)
	if len(m.held) == 0 && slices.Equal(ready, m.raws) {
		return maskedEntries{entries: entries}
	}

	m.held = append(m.held, entries...)
	return m.release(ready)
}

// addAfterFlush is for entries that continue nothing that the agent has been sending.
func (m *masker) addAfterFlush(entries []timeline.Entry) maskedEntries {
	masked := m.flush()
	for _, entry := range entries {
		entry.Raw = m.keeper.MaskSent(m.agent, entry.Raw)
		masked.entries = append(masked.entries, entry)
	}

	return masked
}

// flush returns the copies of all the entries that are held.
func (m *masker) flush() maskedEntries { return m.release(m.stream.Flush()) }

// release pairs the oldest held entries with their masked text.
func (m *masker) release(raws []string) maskedEntries {
	var masked maskedEntries
	for i, raw := range raws {
		entry := m.held[i]
		if entry.Kind == timeline.Received && entry.Raw != raw {
			masked.hidesReceived = true
		}

		entry.Raw = raw
		masked.entries = append(masked.entries, entry)
	}

	m.held = slices.Delete(m.held, 0, len(raws))
	return masked
}

func (m *masker) isHolding() bool { return len(m.held) > 0 }
