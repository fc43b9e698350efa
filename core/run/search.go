package run

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"a2adesk/core/base/search"
	"a2adesk/core/run/timeline"
)

// Hit is an entry that has a phrase.
type Hit struct {
	Run   ID
	Entry int
	// Text is the frame or, if Joined is set, all the text of the chunks that begin with it. It is only
	// for the length of the call.
	Text   string
	Joined bool
}

// Search reports the hits in some stored runs, run by run in the order given. It ends with the first error that report returns.
func (m *Manager) Search(ctx context.Context, ids []ID, query search.Query, report func(Hit) error) error {
	// Each run's joined texts come before its frames, since they read better.
	pending := ids
	joinedUpTo := func(count int) (err error) {
		for i := 0; i < count && err == nil; i++ {
			err = cmp.Or(ctx.Err(), m.searchJoined(pending[i], query, report))
		}
		pending = pending[count:]
		return err
	}

	var current ID
	err := m.journal.Sift(ctx, ids, query.MayBeIn, func(id ID, first int, entries []timeline.Entry) (err error) {
		if id != current {
			current = id
			err = joinedUpTo(slices.Index(pending, id) + 1)
		}

		for i := 0; i < len(entries) && err == nil; i++ {
			if entries[i].Kind != timeline.Exchanged && query.In(entries[i].Raw) {
				err = report(Hit{Run: id, Entry: first + i, Text: entries[i].Raw})
			}
		}

		return err
	})

	if err != nil {
		return err
	}

	return joinedUpTo(len(pending))
}

func (m *Manager) searchJoined(id ID, query search.Query, report func(Hit) error) error {
	texts, err := m.joinedWith(id, query)
	for i := 0; i < len(texts) && err == nil; i++ {
		if query.InText(texts[i].Text) {
			err = report(Hit{Run: id, Entry: texts[i].Entry, Text: texts[i].Text, Joined: true})
		}
	}
	return err
}

// joinedWith returns a run's joined texts, unless its cache shows that none has a phrase.
func (m *Manager) joinedWith(id ID, query search.Query) (texts []timeline.Joined, err error) {
	if summary, _ := m.Get(id); !summary.Joined {
		return nil, nil
	}

	if data := m.journal.Cache(id, joinedCache); data != nil {
		if query.MayBeIn(data) {
			err = json.Unmarshal(data, &texts)
		}
		return texts, err
	}

	checkpoint := m.journal.Cache(id, checkpointCache)
	if checkpoint != nil && !query.MayBeIn(checkpoint) {
		return nil, nil
	}
	if restored := timeline.Restore(checkpoint); restored != nil {
		return restored.Joined(), nil
	}

	r, err := m.Open(id) // It is live, or was cut short by a kill.
	if err != nil {
		return nil, err
	}

	return r.joined(), nil
}
