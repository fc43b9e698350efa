package team

import "slices"

// ordered returns the steps with each after those that it needs, and otherwise as they were. Any that
// are in a circle, or wait for one, are left over.
func ordered(steps []Step) (order, left []Step) {
	needs := placesNeeded(len(steps), func(i int) *Step { return &steps[i] })
	placed := make([]bool, len(steps))
	for progressed := true; progressed; {
		progressed = false
		for i := range steps {
			if !placed[i] && !slices.ContainsFunc(needs[i], func(need int) bool { return !placed[need] }) {
				order = append(order, steps[i])
				placed[i] = true
				progressed = true
			}
		}
	}

	for i := range steps {
		if !placed[i] {
			left = append(left, steps[i])
		}
	}

	return order, left
}

// placesNeeded returns, for each of some steps, the places of those that it needs.
func placesNeeded(count int, step func(place int) *Step) [][]int {
	places := make(map[string]int, count)
	needs := make([][]int, count)
	for i := range count {
		places[step(i).ID] = i
	}

	for i := range count {
		for _, id := range step(i).Needs() {
			if place, exists := places[id]; exists {
				needs[i] = append(needs[i], place)
			}
		}
	}

	return needs
}

// circle returns the ids of steps that wait for one another, or nil.
func circle(steps []Step) (ids []string) {
	_, left := ordered(steps)
	for _, step := range left {
		ids = append(ids, step.ID)
	}
	return ids
}

// leadsTo reports whether one step is another or needs it, however indirectly.
func leadsTo(needs [][]int, from, to int) bool {
	seen := make([]bool, len(needs))
	var visit func(place int) bool
	visit = func(place int) bool {
		fresh := !seen[place]
		seen[place] = true
		return place == to || fresh && slices.ContainsFunc(needs[place], visit)
	}
	return visit(from)
}
