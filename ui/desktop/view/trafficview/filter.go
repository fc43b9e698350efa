package trafficview

import (
	"context"
	"slices"
	"strings"

	"a2adesk/core/base/search"
	"a2adesk/core/connect/traffic"
	"a2adesk/ui/desktop/loop"
)

// framesPerRead is how many frames a search holds at a time.
const framesPerRead = 1000

// filter keeps the exchanges that contain each of some words. Bodies may be large and on disk, so they are searched
// in the background, and only as far as they have grown since the last time.
type filter struct {
	text  string
	words []search.Query
	// searched holds how far each exchange has been searched, by its id.
	searched map[int]progress
	// stop ends the search that is running. It is nil if none is.
	stop context.CancelFunc
}

// progress is the outcome of searching an exchange so far.
type progress struct {
	missing []search.Query
	frames  int
	status  int
	wasOver bool
}

func newFilter(text string) *filter {
	f := &filter{text: text, searched: map[int]progress{}}
	for word := range strings.FieldsSeq(text) {
		f.words = append(f.words, search.NewQuery(word))
	}

	return f
}

func (f *filter) isSearching() bool { return f.stop != nil }

func (f *filter) close() {
	if f.isSearching() {
		f.stop()
	}
}

// apply returns the records that are known to match. It calls onProgress once it knows more.
func (f *filter) apply(all []traffic.Record, onProgress func()) []traffic.Record {
	if len(f.words) == 0 {
		return all
	}

	var matches, unsearched []traffic.Record
	for _, record := range all {
		known, isKnown := f.searched[record.ID]
		hasChanged := known.frames != record.Frames || known.status != record.Status || known.wasOver != record.Over

		switch {
		case isKnown && len(known.missing) == 0:
			matches = append(matches, record)
		case !isKnown || hasChanged:
			unsearched = append(unsearched, record)
		}
	}

	if len(unsearched) > 0 && !f.isSearching() {
		f.search(unsearched, onProgress)
	}

	return matches
}

func (f *filter) search(records []traffic.Record, onProgress func()) {
	outcomes := make([]progress, len(records))
	for i, record := range records {
		known, isKnown := f.searched[record.ID]
		if !isKnown {
			known.missing = f.words
		}
		outcomes[i] = known
	}

	ctx, stop := context.WithCancel(context.Background())
	f.stop = stop

	loop.Go(func(loopCtx context.Context) func() {
		defer context.AfterFunc(loopCtx, stop)()

		for i := range records {
			if ctx.Err() != nil {
				return nil
			}
			outcomes[i].advance(ctx, &records[i])
		}

		return func() {
			stop()
			f.stop = nil
			for i := range records {
				f.searched[records[i].ID] = outcomes[i]
			}

			onProgress()
		}
	})
}

// advance searches what is new in a record. A body that cannot be read has no match, and its tab says why.
func (p *progress) advance(ctx context.Context, record *traffic.Record) {
	p.missing = slices.Clone(p.missing)
	p.lookIn(headOf(&record.Exchange))

	if len(p.missing) > 0 && p.frames == 0 {
		request, _ := record.Bodies.Request()
		p.lookIn(request)
	}

	// The last frames of an open stream may be counted, and yet be held back until they can be masked.
	from := max(p.frames-framesPerRead, 0)
	for ; from < record.Frames && len(p.missing) > 0 && ctx.Err() == nil; from += framesPerRead {
		frames, _ := record.Bodies.Frames(from, framesPerRead)
		for _, frame := range frames {
			p.lookIn(frame.Data)
		}
	}

	p.frames = record.Frames
	p.status = record.Status
	p.wasOver = record.Over
}

func (p *progress) lookIn(text string) {
	p.missing = slices.DeleteFunc(p.missing, func(word search.Query) bool { return word.MatchesFrame(text) })
}

// headOf returns all of an exchange but its request's body and its frames.
func headOf(e *traffic.Exchange) string {
	fields := []string{
		e.Title,
		string(e.Kind),
		e.Method,
		e.URL,
		e.Note,
		traffic.FormatHeaders(e.Headers),
		traffic.FormatHeaders(e.ReplyHeaders),
		e.Page,
	}
	if e.Over || e.Status != 0 { // A word that is found stays found, so it must not be "Waiting".
		fields = append(fields, e.Outcome())
	}

	return strings.Join(fields, " ")
}
