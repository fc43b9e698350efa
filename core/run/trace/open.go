package trace

import (
	"container/heap"
	"slices"
)

// maxOpenPerAgent is how many of an agent's open calls are considered, newest first. It keeps linking linear.
const maxOpenPerAgent = 32

// openCalls holds the calls that may still make others, by agent. It is asked in the order of time.
type openCalls struct {
	byAgent [][]*node
}

func (o *openCalls) add(n *node) {
	for i, calls := range o.byAgent {
		if calls[0].agent == n.agent {
			o.byAgent[i] = append(calls, n)
			return
		}
	}

	o.byAgent = append(o.byAgent, []*node{n})
}

// offer gives an inquiry the calls that pass a test as its candidates, and forgets for good those that fail it.
func (o *openCalls) offer(q *inquiry, isOpen func(*node) bool) {
	for i, calls := range o.byAgent {
		// Those that stay are gathered at the end, and then moved down over those that went.
		unseen := len(calls)
		kept := len(calls)
		for unseen > 0 && len(calls)-kept < maxOpenPerAgent {
			unseen--
			if isOpen(calls[unseen]) {
				kept--
				calls[kept] = calls[unseen]
			}
		}

		if unseen > 0 {
			q.crowded = append(q.crowded, calls[kept].agent)
		}

		q.candidates = append(q.candidates, calls[kept:]...)
		o.byAgent[i] = append(calls[:unseen], calls[kept:]...)
	}

	o.byAgent = slices.DeleteFunc(o.byAgent, func(calls []*node) bool { return len(calls) == 0 })
}

// family is what is known of the calls that one caller has made so far. It is asked in the order of time.
type family struct {
	last *node
	// latestEnd is when the last of them to end does so.
	latestEnd moment
	// lastEnded is the latest end that has passed, and pending has the others.
	lastEnded moment
	pending   ends
}

func (f *family) add(child *node) {
	f.last = child
	f.latestEnd = max(f.latestEnd, child.end)
	heap.Push(&f.pending, child)
}

func (f *family) advanceTo(now moment) {
	for len(f.pending) > 0 && f.pending[0].end <= now {
		f.lastEnded = f.pending[0].end
		heap.Pop(&f.pending)
	}
}

// ends is a heap of calls, with the first to end on top.
type ends []*node

func (e *ends) Len() int           { return len(*e) }
func (e *ends) Less(i, j int) bool { return (*e)[i].end < (*e)[j].end }
func (e *ends) Swap(i, j int)      { (*e)[i], (*e)[j] = (*e)[j], (*e)[i] }
func (e *ends) Push(added any)     { *e = append(*e, added.(*node)) }

func (e *ends) Pop() any {
	last := (*e)[len(*e)-1]
	*e = (*e)[:len(*e)-1]

	return last
}
