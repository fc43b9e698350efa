package work

import (
	"strings"

	"a2adesk/core/run"
	"a2adesk/core/run/answer"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/view/content"
)

// maxFirstChunk is the longest text that is taken for the start of a stream before a second chunk has come.
const maxFirstChunk = 4 << 10

// Key is everything that a view depends on.
type Key struct {
	// Kind keeps apart the keys of different views of one thing.
	Kind  string
	Entry int
	Index int
	Size  int64
	// Variant is whatever else matters.
	Variant string
}

// Cache keeps views from one build of a run to the next, so that an event rebuilds only what it has changed, and a
// token nothing. Only one job at a time may use it. Its zero value is ready to use.
type Cache struct {
	previous map[Key]kit.View
	current  map[Key]kit.View
	updates  []func()
}

// View returns the last build's view for a key, or else builds one. That may be nil.
func (c *Cache) View(key Key, build func() kit.View) kit.View {
	view, found := c.previous[key]
	if !found {
		view = build()
	}

	if c.current == nil {
		c.current = map[Key]kit.View{}
	}
	c.current[key] = view

	return view
}

// Finish ends a build, and forgets the views that it did not ask for. Call the result on the UI thread.
func (c *Cache) Finish() (apply func()) {
	updates := c.updates
	*c = Cache{previous: c.current}

	return func() {
		for _, update := range updates {
			update()
		}
	}
}

// Body shows a result's parts for reading. Index tells it from other results that began at the same entry.
// IsActive is set while more may be added to it.
func (c *Cache) Body(r *run.Run, result answer.Result, index int, isActive bool) kit.View {
	textKey := Key{Kind: "text", Entry: result.Entry, Index: index}
	_, wasGrowing := c.previous[textKey]
	mayGrow := isActive && (result.Chunks > 1 || result.Size() <= maxFirstChunk)

	// A text that has turned out to be JSON is shown as data.
	if text := onlyText(result.Parts); text != "" && (mayGrow || wasGrowing) && (isActive || !mayBeJSON(text)) {
		return c.growing(textKey, text, isActive)
	}

	return c.View(KeyOf("parts", result, index), func() kit.View {
		return content.MaskedParts(result.Parts, r.Unmask(result).Parts, false)
	})
}

// KeyOf returns a key that changes whenever a result does.
func KeyOf(kind string, result answer.Result, index int) Key {
	return Key{Kind: kind, Entry: result.Entry, Index: index, Size: result.Size(), Variant: result.LastAt.String()}
}

// onlyText returns the Markdown of parts that are nothing else.
func onlyText(parts []protocol.Part) string {
	if len(parts) != 1 || parts[0].Kind != protocol.TextPart || content.IsCSV(parts[0]) {
		return ""
	}

	return parts[0].Content
}

func mayBeJSON(text string) bool {
	text = strings.TrimSpace(text)

	return strings.HasPrefix(text, "{") || (strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]"))
}
