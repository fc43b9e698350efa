package team

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"a2adesk/core/base/kv"
	"a2adesk/core/run/timeline"
)

// recordStore keeps each run's record under its id. A record is written whole only when its run starts and
// finishes. In between, what changes goes under keys of its own, so that a step costs the same in a plan of
// any length. The Bucket is nil if nothing is to be stored.
type recordStore struct{ kv.Bucket }

// The key of a change is the run's id, the separator, and then a job's index or standingName.
const (
	changeSeparator = "/"
	standingName    = "standing"
)

func changeKey(runID, name string) string { return runID + changeSeparator + name }

// standing is all that changes in a record, besides its jobs.
type standing struct {
	State       timeline.State `json:"runState"`
	Canceled    bool           `json:"canceled,omitempty"`
	NeedsReview bool           `json:"needsReview,omitempty"`
}

// changes are what is written after one advance of a run.
type changes struct {
	standing standing
	// jobs holds those that differ from the stored ones, by their indexes.
	jobs map[int]job
	// whole is nil unless the run has just started or finished, or its settled values have changed.
	whole *record
	// isNewTurn is set in the first changes of a follow-up.
	isNewTurn bool
}

// summaries returns those of all the runs, in the order of their ids.
func (s recordStore) summaries() ([]Summary, error) {
	keys, err := s.Keys("")
	if err != nil {
		return nil, err
	}

	var summaries []Summary
	for _, key := range keys {
		if strings.Contains(key, changeSeparator) {
			continue
		}

		summary, found, err := s.summary(key)
		if err != nil {
			return summaries, err
		}
		if found {
			summaries = append(summaries, summary)
		}
	}

	return summaries, nil
}

func (s recordStore) summary(id string) (_ Summary, found bool, err error) {
	// The change is read first, because another process may fold it into the record at any time.
	current, hasChanged, err := kv.Load[standing](s, changeKey(id, standingName))
	if err != nil {
		return Summary{}, false, err
	}

	summary, found, err := kv.Load[Summary](s, id)
	if hasChanged {
		summary.State = current.State
	}

	summary.fillIn()
	return summary, found, err
}

// load reads a run's record, with its changes.
func (s recordStore) load(id string) (record, error) {
	rec, _, err := kv.Load[record](s, id)
	if err != nil {
		return record{}, err
	}

	keys, err := s.changeKeys(id)
	if err != nil {
		return record{}, err
	}

	for _, key := range keys {
		if err := s.applyChange(&rec, key); err != nil {
			return record{}, err
		}
	}

	rec.fillIn()
	return rec, nil
}

func (s recordStore) changeKeys(id string) ([]string, error) { return s.Keys(id + changeSeparator) }

func (s recordStore) applyChange(rec *record, key string) error {
	_, name, _ := strings.Cut(key, changeSeparator)
	if name == standingName {
		current, found, err := kv.Load[standing](s, key)
		if found {
			rec.State = current.State
			rec.Canceled = current.Canceled
			rec.NeedsReview = current.NeedsReview
		}
		return err
	}

	index, err := strconv.Atoi(name)
	if err != nil || index < 0 || index >= len(rec.Jobs) {
		return fmt.Errorf("the stored record %q is damaged: its run has no such step", key)
	}

	// It is gone if the run has just finished in another process, which then reports the whole record as changed.
	changed, found, err := kv.Load[job](s, key)
	if found {
		rec.Jobs[index] = changed
	}

	return err
}

// save writes a run's changes in one transaction.
func (s recordStore) save(id string, c changes) error {
	batch := kv.NewBatch(s.Bucket)
	if err := kv.Save(batch, changeKey(id, standingName), c.standing); err != nil {
		return err
	}

	// A whole record has all its jobs, so only the changes that would hide those need to be brought up to date.
	var storedKeys []string
	if c.whole != nil {
		var err error
		storedKeys, err = s.changeKeys(id)
		if err != nil {
			return err
		}
		slices.Sort(storedKeys)
	}

	for index, j := range c.jobs {
		key := changeKey(id, strconv.Itoa(index))
		if _, isStored := slices.BinarySearch(storedKeys, key); c.whole != nil && !isStored {
			continue
		}
		if err := kv.Save(batch, key, j); err != nil {
			return err
		}
	}

	if c.whole != nil {
		if err := kv.Save(batch, id, c.whole); err != nil {
			return err
		}
	}

	if c.isNewTurn {
		if err := kv.Save(batch, lastTurnKey(c.whole.Conversation), id); err != nil {
			return err
		}
	}

	if err := batch.Commit(); err != nil || IsUnfinished(c.standing.State) {
		return err
	}

	// The changes now say the same as the record, so a kill before they are gone does no harm.
	return s.deleteChanges(id)
}

// deleteChanges deletes a run's changes and any other keys, in one transaction.
func (s recordStore) deleteChanges(id string, otherKeys ...string) error {
	keys, err := s.changeKeys(id)
	if err != nil {
		return err
	}

	return s.Delete(append(keys, otherKeys...)...)
}

// remove deletes a run's record with its changes.
func (s recordStore) remove(id string) error { return s.deleteChanges(id, id) }

// lastTurnKey is where the id of a conversation's last turn is, once it has more than one. With it, a process knows
// of another's turn before it has been told.
func lastTurnKey(conversationID string) string { return "last" + changeSeparator + conversationID }

// checkIsLast returns an error if a turn is followed by another.
func (s recordStore) checkIsLast(turn Summary) error {
	if s.Bucket == nil {
		return nil
	}

	last, hasFollowUps, err := kv.Load[string](s, lastTurnKey(turn.Conversation))
	if err != nil {
		return err
	}
	if hasFollowUps && last != turn.ID {
		return errNotLastTurn
	}

	return nil
}

// forgetLastTurn is for a conversation whose last turn has been deleted.
func (s recordStore) forgetLastTurn(conversationID string) error {
	return s.Delete(lastTurnKey(conversationID))
}
