package teamagent

import (
	"container/list"
	"sync"
)

// maxContexts is how many callers' conversations are remembered. Each holds only its last turn.
const maxContexts = 1000

// contexts has the last task of each caller's context. When it is full, the one that was used longest ago goes.
type contexts struct {
	mu sync.Mutex
	// byAge holds each remembered context, the latest first.
	byAge list.List
	byID  map[string]*list.Element
}

type rememberedContext struct {
	id   string
	last *task
}

// lastTask returns nil for a context that is new, or has been forgotten.
func (c *contexts) lastTask(id string) *task {
	c.mu.Lock()
	defer c.mu.Unlock()

	if element := c.byID[id]; element != nil {
		return element.Value.(rememberedContext).last
	}
	return nil
}

func (c *contexts) remember(id string, last *task) {
	c.mu.Lock()
	defer c.mu.Unlock()

	if c.byID == nil {
		c.byID = map[string]*list.Element{}
	}
	if element := c.byID[id]; element != nil {
		c.byAge.Remove(element)
	}
	c.byID[id] = c.byAge.PushFront(rememberedContext{id: id, last: last})

	if c.byAge.Len() > maxContexts {
		oldest := c.byAge.Remove(c.byAge.Back()).(rememberedContext)
		delete(c.byID, oldest.id)
	}
}
