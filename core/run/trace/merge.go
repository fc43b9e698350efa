package trace

import (
	"cmp"
	"slices"
)

// mergeRecords marks each second record of a call: our own of one that went through a tap, and an imported copy.
// It returns the other nodes.
func mergeRecords(nodes []*node) []*node {
	ours := map[string]*node{}

	for i, n := range nodes {
		n.sameAs = originalOf(n, nodes[:i])
		if n.sameAs != nil || n.MessageID == "" {
			continue
		}

		if n.tap == "" {
			ours[n.MessageID] = n
		} else if sent := ours[n.MessageID]; sent != nil && n.isTapsRecordOf(sent) {
			n.sentAs = sent
			sent.sameAs = cmp.Or(sent.sameAs, n)
		}
	}

	return slices.DeleteFunc(slices.Clone(nodes), func(n *node) bool { return n.sameAs != nil })
}

// originalOf returns the earlier record that an imported one is a copy of, or nil.
func originalOf(n *node, earlier []*node) *node {
	for i := len(earlier) - 1; n.isImported && i >= 0 && earlier[i].start == n.start; i-- {
		if other := earlier[i]; other.MessageID == n.MessageID && other.agent == n.agent && other.tap == n.tap {
			return other
		}
	}

	return nil
}

// isTapsRecordOf is false for an agent's call that only passes our message on. A tap has several records of a message
// that we sent again, as with a new token.
func (n *node) isTapsRecordOf(sent *node) bool {
	if first := sent.sameAs; first != nil {
		return n.agent == first.agent && n.hasCallerOf(first)
	}

	// Our own record has the User-Agent only from when the response begins.
	return sent.UserAgent == n.UserAgent || (sent.UserAgent == "" && sent.agent == n.agent)
}

// record returns the node that stands for this one's call in its trace.
func (n *node) record() *node {
	for n.sameAs != nil {
		n = n.sameAs
	}

	return n
}
