package history

import (
	"context"

	"a2adesk/core/base/search"
	"a2adesk/core/run"
)

// Search reports the first hit in each of some runs, which come newest first. Before those, it reports each
// conversation whose name matches, as a hit at the start of its newest run.
func (h *History) Search(ctx context.Context, ids []run.ID, query search.Query, report func(Hit)) error {
	for _, group := range h.runs.GroupByConversation(ids) {
		name := h.names.of(h.runs.ConversationOf(group[0]))
		if name != "" && query.MatchesText(name) {
			report(Hit{Run: group[0], InName: true, Snippet: query.Snippet(name)})
		}
	}

	var lastRun run.ID
	return h.runs.Search(ctx, ids, query, func(found run.SearchHit) error {
		if found.Run != lastRun {
			lastRun = found.Run
			report(Hit{Run: found.Run, Entry: found.Entry, Snippet: query.Snippet(found.Text)})
		}
		return nil
	})
}

// Hit is where a search has found its phrase.
type Hit struct {
	Run     run.ID
	Entry   int
	InName  bool
	Snippet search.Snippet
}
