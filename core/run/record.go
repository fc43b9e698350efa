package run

import (
	"slices"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// recordedBatch says what a batch of entries held, and gives the task's progress after it.
type recordedBatch struct {
	taskProgress
	// agentErr is the agent's error, unless an event came after it.
	agentErr *fault.Fault
	// hadEvent is set if there was any readable event other than an error.
	hadEvent bool
}

// record folds raw entries of one kind that happened together, and stores and shows their masked copies.
func (r *Run) record(kind timeline.Kind, operation protocol.Operation, raws ...string) recordedBatch {
	at := r.clock().Since(r.Started)

	entries := make([]timeline.Entry, len(raws))
	for i, raw := range raws {
		entries[i] = timeline.Entry{At: at, Kind: kind, Operation: operation, Raw: raw}
	}

	return r.recordEntries(entries)
}

// recordEntries takes entries of one kind and operation.
func (r *Run) recordEntries(entries []timeline.Entry) recordedBatch {
	r.recordMu.Lock()
	defer r.recordMu.Unlock()

	if r.manager.isQuiet() {
		return r.recordQuietly(entries)
	}

	kind := entries[0].Kind
	operation := entries[0].Operation

	r.recallIfNeeded(operation)
	recorded, masked := r.decodeAndMask(entries)

	isSame := slices.Equal(masked.entries, entries)
	if !isSame && r.differsFromTrue(masked, entries) {
		r.splitTimelines()
	}

	if r.unmasked != nil {
		r.foldTrue(entries)
	}
	if !isSame {
		r.decodeEntries(masked.entries)
	}

	r.appendMasked(masked)

	if endsTurn(timeline.Entry{Kind: kind, Operation: operation}) {
		r.mayHold = false
	}
	r.scheduleFlush(len(masked.entries) > 0)

	recorded.taskProgress = r.progress()
	return recorded
}

// endsTurn is false for the end of a cancel, which goes on beside the turn.
func endsTurn(entry timeline.Entry) bool {
	return entry.Kind == timeline.Closed && entry.Operation != protocol.CancelTask
}

// minParallelEntries is the size of a batch that is worth waking another thread for.
const minParallelEntries = 32

// decodeAndMask does the two at once for a large batch, unless masking needs the decoded values.
func (r *Run) decodeAndMask(entries []timeline.Entry) (recorded recordedBatch, masked maskedEntries) {
	marksOutput := len(r.Setup.Outputs) > 0 && r.validator.hasSecrets()
	if marksOutput || len(entries) < minParallelEntries {
		recorded = r.decodeEntries(entries)
		if marksOutput {
			r.protectMarkedOutput()
		}

		return recorded, r.masker.add(entries)
	}

	// Masking is the lighter job, so its thread also decodes a share.
	split := len(entries) * 3 / 5
	r.events = slices.Grow(r.events[:0], len(entries))[:len(entries)]

	if r.secondDecoder == nil {
		r.secondDecoder = new(protocol.Decoder)
	}

	done := make(chan maskedEntries, 1)
	go func() {
		r.secondDecoder.Framing = r.decoder.Framing
		decodeInto(r.events[split:], entries[split:], r.secondDecoder)
		done <- r.masker.add(entries)
	}()

	decodeInto(r.events[:split], entries[:split], r.decoder)
	masked = <-done

	return describeEvents(r.events), masked
}

// differsFromTrue reports whether folding masked entries would give other ids, results or timing than the true
// ones. A secret in our own message does not, unless it is in the id of the task or the context that it continues.
func (r *Run) differsFromTrue(masked maskedEntries, entries []timeline.Entry) bool {
	isOwnMessage := entries[0].Kind == timeline.Sent && entries[0].Operation.SendsMessage()
	if !isOwnMessage || len(masked.entries) != len(entries) {
		return true
	}

	message := r.events[0].Message
	if message == nil {
		return false
	}

	ids := message.TaskID + " " + message.ContextID
	return r.Mask().Text(ids) != ids
}

// splitTimelines starts the fold of the true entries, unless it has been started. The caller holds recordMu.
func (r *Run) splitTimelines() {
	if r.unmasked != nil {
		return
	}

	r.recallIfNeeded(protocol.Subscribe) // True entries are not stored, so their fold can never recall anything.
	unmasked := r.timeline.Clone()

	r.mu.Lock()
	defer r.mu.Unlock()

	r.unmasked = unmasked
}

// foldTrue adds the decoded entries to the true timeline. It leaves r.events as they are.
func (r *Run) foldTrue(entries []timeline.Entry) {
	r.mu.Lock()
	defer r.mu.Unlock()

	for i, entry := range entries {
		event := r.events[i]
		event.Artifacts = slices.Clone(event.Artifacts) // The fold may revise a chunk.
		r.unmasked.Add(entry, &event)
	}
}

// protectMarkedOutput makes secrets of the values in the decoded events that the skill's output schemas mark.
func (r *Run) protectMarkedOutput() {
	for i := range r.events {
		r.manager.secrets().Protect(r.Setup.AgentKey(), r.validator.secretsIn(&r.events[i])...)
	}
}

// scheduleFlush makes sure that no entry is held for long, nor at all between turns.
func (r *Run) scheduleFlush(hasMovedOn bool) {
	if !r.mayHold {
		r.flushMasker()
	}

	if r.flushTimer != nil && (hasMovedOn || !r.masker.isHolding()) {
		r.flushTimer.Stop()
		r.flushTimer = nil
	}
	if r.flushTimer == nil && r.masker.isHolding() {
		r.flushTimer = time.AfterFunc(secret.MaxHold, r.flushOverdue)
	}
}

func (r *Run) flushOverdue() {
	r.recordMu.Lock()
	defer r.recordMu.Unlock()

	r.flushTimer = nil
	r.flushMasker()
}

func (r *Run) flushMasker() {
	if r.masker.isHolding() {
		masked := r.masker.flush()
		r.decodeEntries(masked.entries)
		r.appendMasked(masked)
	}
}

// allowHolding lets entries be held until the turn that is starting ends.
func (r *Run) allowHolding() {
	r.recordMu.Lock()
	defer r.recordMu.Unlock()

	r.mayHold = true
}

// appendEntries folds and stores entries that were masked elsewhere.
func (r *Run) appendEntries(entries []timeline.Entry) {
	r.recordMu.Lock()
	defer r.recordMu.Unlock()

	for _, entry := range entries {
		r.recallIfNeeded(entry.Operation)
	}

	r.decodeEntries(entries)
	r.appendMasked(maskedEntries{entries: entries, hidesReceived: slices.ContainsFunc(entries, HidesReceived)})
}

// HidesReceived guesses from an entry alone whether it is a masked copy of what the agent sent.
func HidesReceived(entry timeline.Entry) bool {
	return entry.Kind == timeline.Received && secret.IsMasked(entry.Raw)
}

// appendMasked folds masked entries, queues them for the journal, and tells the listener. They are decoded in r.events.
func (r *Run) appendMasked(masked maskedEntries) {
	if len(masked.entries) == 0 {
		return
	}

	r.mu.Lock()
	isFirstBatch := r.timeline.Entries == 0
	r.isMasked = r.isMasked || masked.hidesReceived
	r.foldLocked(masked.entries)
	stored := r.storedSummary()
	live := r.liveSummary()
	if r.turn != nil && !endsTurn(masked.entries[len(masked.entries)-1]) {
		stored.LiveState = live.State
	}
	r.mu.Unlock()

	r.manager.updateSummary(live)

	if r.manager.journal != nil {
		r.store(masked.entries, &stored, isFirstBatch)
		r.timeline.DropHashes()
	}

	if len(r.news) > 0 {
		r.listener(r.news)
	}

	clear(r.events)
	clear(r.news)
}

// decodeEntries fills r.events, and says what they held.
func (r *Run) decodeEntries(entries []timeline.Entry) recordedBatch {
	r.events = slices.Grow(r.events[:0], len(entries))[:len(entries)]
	decodeInto(r.events, entries, r.decoder)

	return describeEvents(r.events)
}

func decodeInto(events []protocol.Event, entries []timeline.Entry, decoder *protocol.Decoder) {
	for i, entry := range entries {
		events[i] = timeline.Decode(decoder, entry)
	}
}

func describeEvents(events []protocol.Event) (recorded recordedBatch) {
	for i := range events {
		event := &events[i]
		if event.Kind == protocol.Unreadable {
			continue
		}

		recorded.agentErr = event.Fault
		recorded.hadEvent = recorded.hadEvent || event.Fault == nil
	}

	return recorded
}

// foldLocked adds the decoded entries to the timeline, and fills r.news.
func (r *Run) foldLocked(entries []timeline.Entry) {
	r.news = r.news[:0]

	for i := range entries {
		entry := &entries[i]
		// Times never go backwards, even if the clock has been set back since a restart.
		entry.At = max(entry.At.Truncate(time.Microsecond), r.timeline.Elapsed)

		news := r.timeline.Add(*entry, &r.events[i])
		if r.listener != nil {
			r.news = append(r.news, news...)
		}
	}

	if r.manager.journal != nil {
		r.recent = append(r.recent, entries...)
	}
	r.version++
}
