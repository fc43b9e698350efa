package main

import (
	"bytes"
	"sync"
)

// encoded is an event in a binding's encoding, with the offset of its task's id.
type encoded struct {
	data   []byte
	taskAt int
}

// encoding converts events, and caches the loads that it has converted.
type encoding struct {
	convert func(event) []byte

	mutex sync.Mutex
	cache map[load][]encoded
}

// The three bindings that carry JSON share their loads.
var jsonEncoding = newEncoding(func(e event) []byte { return e })

func newEncoding(convert func(event) []byte) *encoding {
	return &encoding{convert: convert, cache: map[load][]encoded{}}
}

func (c *encoding) encode(e event) encoded {
	data := c.convert(e)
	return encoded{data: data, taskAt: bytes.Index(data, []byte(taskSlot))}
}

func (c *encoding) encodeOnce(l load) []encoded {
	c.mutex.Lock()
	defer c.mutex.Unlock()

	events, found := c.cache[l]
	if !found {
		for e := range l.events() {
			events = append(events, c.encode(e))
		}
		c.cache[l] = events
	}

	return events
}
