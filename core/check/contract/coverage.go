package contract

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// coverage makes valid rows until every choice has been in one, and every pair of choices too. It packs as many
// as it can into each row, and steers round the causes of failures, which would hide whatever else a row tests.
type coverage struct {
	*model
	random *rand.Rand

	// pairs has an entry for each two choices. A choice paired with itself stands for that choice alone.
	pairs []pair
	// openPairs counts, for each choice, the pairs with other choices that are still wanted.
	openPairs []int
	triples   triples
	avoided   []cause
}

type pair struct {
	// rows counts the rows that have it.
	rows int32
	// isPossible is cleared once no row with it can be found.
	isPossible bool
}

func (p *pair) isOpen() bool { return p.isPossible && p.rows == 0 }

func newCoverage(m *model) *coverage {
	c := &coverage{
		model:     m,
		random:    rand.New(rand.NewPCG(m.seed, 2)),
		pairs:     make([]pair, len(m.choices)*(len(m.choices)+1)/2),
		openPairs: make([]int, len(m.choices)),
		triples:   triples{},
	}

	isPaired := func(a *choice) bool { return !a.isExtra && !a.slot.isRepeat && len(a.slot.choices) > 1 }
	for i, a := range m.choices {
		c.update(a, a, func(p *pair) { p.isPossible = true })

		for _, b := range m.choices[:i] {
			if isPaired(a) && isPaired(b) && canMeet(a, b) {
				c.update(a, b, func(p *pair) { p.isPossible = true })
			}
		}
	}

	return c
}

func (c *coverage) pair(a, b *choice) *pair {
	high := max(a.id, b.id)
	return &c.pairs[high*(high+1)/2+min(a.id, b.id)]
}

// update changes a pair, and keeps the counts in step.
func (c *coverage) update(a, b *choice, change func(*pair)) {
	p := c.pair(a, b)
	wasOpen := p.isOpen()
	change(p)

	if a == b || p.isOpen() == wasOpen {
		return
	}

	step := 1
	if wasOpen {
		step = -1
	}
	c.openPairs[a.id] += step
	c.openPairs[b.id] += step
}

// add counts a row as tried.
func (c *coverage) add(r row) { c.count(r, 1) }

// remove takes a row back, because it failed before it could show anything about most of its choices.
func (c *coverage) remove(r row) { c.count(r, -1) }

func (c *coverage) count(r row, step int32) {
	used := r.used()
	c.triples.count(used, step)

	for i, a := range used {
		for _, b := range used[:i+1] {
			c.update(a, b, func(p *pair) { p.rows += step })
		}
	}
}

func (c *coverage) isUntried(a *choice) bool { return c.pair(a, a).isOpen() }

func (c *coverage) wasTried(a *choice) bool { return c.pair(a, a).rows > 0 }

// isDue reports whether a choice is untried, and comes before the pairs.
func (c *coverage) isDue(a *choice) bool { return !a.isFiller && c.isUntried(a) }

func (c *coverage) hasDueChoice() bool { return slices.ContainsFunc(c.choices, c.isDue) }

// avoid steers later rows round a cause. Its fields get no more fillers, many of which would fail in the same way.
func (c *coverage) avoid(found cause) {
	c.avoided = append(c.avoided, found)

	for _, t := range found {
		for _, a := range t.choice.slot.choices {
			if a.isFiller {
				c.update(a, a, func(p *pair) { p.isPossible = false })
			}
		}
	}
}

// tally counts the pairs that have been tried, and those that are left.
func (c *coverage) tally() (tried, left int) {
	for i, a := range c.choices {
		for _, b := range c.choices[:i] {
			if p := c.pair(a, b); p.isOpen() {
				left++
			} else if p.isPossible {
				tried++
			}
		}
	}

	return tried, left
}

// next returns another row, which it counts as tried, or nil if nothing is left to try.
func (c *coverage) next() row {
	for c.err() == nil {
		a, b := c.mostWanted()
		if a == nil {
			break
		}

		start, ok := c.rowWith(a, b)
		if !ok {
			c.update(a, b, func(p *pair) { p.isPossible = false })
			continue
		}

		// Most schemas allow any mixture of choices, so one validation is usually enough.
		packed := c.pack(start, a, b, func(r row) bool { return !isAvoided(r, c.avoided) })
		if !c.isSound(packed, c.avoided) {
			packed = c.pack(start, a, b, func(r row) bool { return c.isSound(r, c.avoided) })
		}

		c.add(packed)
		return packed
	}

	return nil
}

// mostWanted returns a choice that no row has had, twice, or else the open pair whose choices have most left to do.
// The fillers come last.
func (c *coverage) mostWanted() (a, b *choice) {
	if i := slices.IndexFunc(c.choices, c.isDue); i >= 0 {
		return c.choices[i], c.choices[i]
	}

	for _, each := range c.choices {
		if c.openPairs[each.id] > 0 && (a == nil || c.openPairs[each.id] > c.openPairs[a.id]) {
			a = each
		}
	}
	if a == nil {
		if i := slices.IndexFunc(c.choices, c.isUntried); i >= 0 {
			return c.choices[i], c.choices[i]
		}
		return nil, nil
	}

	for _, each := range c.choices {
		if c.pair(a, each).isOpen() && (b == nil || c.openPairs[each.id] > c.openPairs[b.id]) {
			b = each
		}
	}

	return a, b
}

// rowWith finds a small valid row with two choices.
func (c *coverage) rowWith(a, b *choice) (row, bool) {
	pinned := []*choice{a, b}
	for _, known := range c.avoided {
		if known.isAmong(pinned) {
			return nil, false
		}
	}

	if a.slot.depth < b.slot.depth { // The outer choice goes in last, so that the inner one cannot displace it.
		a, b = b, a
	}

	starts := []row{a.context.with(b.context.changesFrom(c.minimal)...), a.context, b.context}
	for _, start := range starts {
		if start := start.with(a, b); start.has(a) && start.has(b) {
			if repaired, ok := c.repair(start, pinned, c.avoided); ok {
				return repaired, true
			}
		}
	}

	return nil, false
}

// pack gives each slot of a row the choice that tries most that is new, keeping two choices and staying allowed.
func (c *coverage) pack(start row, a, b *choice, isAllowed func(row) bool) row {
	r := slices.Clone(start)
	decided := slices.Compact([]*choice{a, b})
	inner := c.wantedInside()

	for _, s := range c.packingOrder() {
		if s == a.slot || s == b.slot || !r.uses(s) {
			continue
		}

		kept := r[s.index]
		for _, candidate := range c.ranked(s, decided, inner) {
			r[s.index] = candidate
			if candidate == kept || r.has(a) && r.has(b) && isAllowed(r) {
				break
			}
			r[s.index] = kept
		}

		decided = append(decided, r[s.index])
	}

	return r
}

// packingOrder shuffles the slots, but puts parents before their children.
func (c *coverage) packingOrder() []*slot {
	order := slices.Clone(c.slots)
	c.random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	slices.SortStableFunc(order, func(a, b *slot) int { return a.depth - b.depth })

	return order
}

// want is how much a choice would add to a row. Each field outranks those after it.
type want struct {
	choice *choice
	// untried counts the choices that no row has had, among this one and those inside it.
	untried int
	// newPairs counts the open pairs with the choices that the row has so far.
	newPairs int
	// openPairs counts all the open pairs of this choice and those inside it.
	openPairs int
	// fillers counts the fillers that no row has had, among this choice and those inside it.
	fillers int
	// newTriples counts the triples that no row has had, with the choices that the row has so far.
	newTriples int
}

func (c *coverage) wantOf(a *choice, inner []want) want {
	w := want{choice: a, openPairs: c.openPairs[a.id]}
	if c.isDue(a) {
		w.untried++
	} else if c.isUntried(a) {
		w.fillers++
	}

	for _, child := range a.children {
		w.untried += inner[child.index].untried
		w.openPairs += inner[child.index].openPairs
		w.fillers += inner[child.index].fillers
	}

	return w
}

// wantedInside returns, for each slot, the most that any of its choices has left to try.
func (c *coverage) wantedInside() []want {
	inner := make([]want, len(c.slots))
	for i, s := range slices.Backward(c.slots) {
		for _, a := range s.choices {
			w := c.wantOf(a, inner)
			inner[i].untried = max(inner[i].untried, w.untried)
			inner[i].openPairs = max(inner[i].openPairs, w.openPairs)
			inner[i].fillers = max(inner[i].fillers, w.fillers)
		}
	}

	return inner
}

// ranked returns a slot's choices, the most wanted first. The seed breaks ties.
func (c *coverage) ranked(s *slot, decided []*choice, inner []want) []*choice {
	switches := switchesAmong(decided)

	var wants []want
	for _, a := range s.choices {
		if a.isFiller && !c.isUntried(a) {
			continue
		}

		w := c.wantOf(a, inner)
		w.newTriples = c.triples.newWith(a, switches)
		for _, other := range decided {
			if c.pair(a, other).isOpen() {
				w.newPairs++
			}
		}

		wants = append(wants, w)
	}

	c.random.Shuffle(len(wants), func(i, j int) { wants[i], wants[j] = wants[j], wants[i] })
	slices.SortStableFunc(wants, func(a, b want) int {
		return cmp.Or(
			b.untried-a.untried,
			b.newPairs-a.newPairs,
			b.openPairs-a.openPairs,
			b.fillers-a.fillers,
			b.newTriples-a.newTriples,
		)
	})

	choices := make([]*choice, len(wants))
	for i, w := range wants {
		choices[i] = w.choice
	}

	return choices
}
