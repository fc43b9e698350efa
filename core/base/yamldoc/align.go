package yamldoc

import (
	"slices"

	"a2adesk/core/base/jsondoc"
)

// isNew is the origin of an item that the old list did not have.
const isNew = -1

// align returns, for each item of a list, the index of the old item that it was, or isNew. An item is an old one
// that is equal to it, or else the one that shares most members with it, or else the one that was in its place.
func align(old, items []*jsondoc.Value) []int {
	a := alignment{origins: slices.Repeat([]int{isNew}, len(items)), isTaken: make([]bool, len(old))}

	// Equal items are first paired from both ends, so that repeated ones stay where they are.
	shorter := min(len(old), len(items))
	head := 0
	for ; head < shorter && isSame(old[head], items[head]); head++ {
		a.pair(head, head)
	}
	for i := 1; i <= shorter-head && isSame(old[len(old)-i], items[len(items)-i]); i++ {
		a.pair(len(items)-i, len(old)-i)
	}

	a.pairEqual(old, items)
	a.pairSimilar(old, items)

	next := 0
	for i := range items {
		if a.origins[i] == isNew && next < len(old) && !a.isTaken[next] {
			a.pair(i, next)
		}
		if a.origins[i] != isNew {
			next = a.origins[i] + 1
		}
	}
	return a.origins
}

type alignment struct {
	origins []int
	isTaken []bool
}

func (a alignment) pair(index, origin int) {
	a.origins[index] = origin
	a.isTaken[origin] = true
}

func (a alignment) pairEqual(old, items []*jsondoc.Value) {
	byText := map[string][]int{}
	for i, item := range old {
		if !a.isTaken[i] {
			text := item.String()
			byText[text] = append(byText[text], i)
		}
	}

	for i, item := range items {
		if a.origins[i] != isNew {
			continue
		}

		text := item.String()
		if equal := byText[text]; len(equal) > 0 {
			a.pair(i, equal[0])
			byText[text] = equal[1:]
		}
	}
}

// pairSimilar pairs objects by the members that only one old item has, such as a name.
func (a alignment) pairSimilar(old, items []*jsondoc.Value) {
	type fact struct{ key, value string }

	owners := map[fact][]int{}
	for i, item := range old {
		for key, value := range item.EachMember {
			f := fact{key: key, value: value.String()}
			owners[f] = append(owners[f], i)
		}
	}

	for i, item := range items {
		if a.origins[i] != isNew {
			continue
		}

		votes := map[int]int{}
		best := isNew
		for key, value := range item.EachMember {
			owner := owners[fact{key: key, value: value.String()}]
			if len(owner) != 1 || a.isTaken[owner[0]] {
				continue
			}

			votes[owner[0]]++
			if votes[owner[0]] > votes[best] {
				best = owner[0]
			}
		}

		if best != isNew {
			a.pair(i, best)
		}
	}
}

// place is an entry of a new list or object.
type place struct {
	jsondoc.Member
	// origin is the index of the old entry, or isNew.
	origin int
}

// placesOf returns the entries that a list or an object is to have. Old keys keep their order, and a new key goes
// after the one that it follows in want.
func (d *document) placesOf(n *node, want *jsondoc.Value) []place {
	var places []place
	if want.Kind() == jsondoc.Array {
		origins, ok := d.origins[want]
		if !ok {
			origins = align(n.value.Items(), want.Items())
		}

		for i, item := range want.Items() {
			places = append(places, place{Member: jsondoc.Pair("", item), origin: origins[i]})
		}
		return places
	}

	// A key that shares its line with a dash stays first, or adding another would change that line too.
	previous := isNew
	if n.form == block && !d.startsLine(n.start) {
		previous = 0
	}

	added := map[int][]place{}
	for _, m := range want.Members() {
		if rank := n.value.Rank(m.Key); rank >= 0 {
			previous = rank
		} else {
			added[previous] = append(added[previous], place{Member: m, origin: isNew})
		}
	}

	places = added[isNew]
	for i, e := range n.entries {
		if value := want.Get(e.key); value != nil {
			places = append(places, place{Member: jsondoc.Pair(e.key, value), origin: i})
		}
		places = append(places, added[i]...)
	}
	return places
}
