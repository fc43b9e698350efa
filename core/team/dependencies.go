package team

import (
	"cmp"
	"slices"
)

// sortByDependency puts each step after those that it needs, and otherwise keeps their order.
// Steps that are in a cycle, or that wait for one, are returned as stuck.
func sortByDependency(steps []Step) (sorted, stuck []Step) {
	dependencies := dependencyIndexes(len(steps), func(i int) *Step { return &steps[i] })
	dependents := dependentIndexes(dependencies)

	var free []int
	unmet := make([]int, len(steps))
	for i := range steps {
		unmet[i] = len(dependencies[i])
		if unmet[i] == 0 {
			free = append(free, i)
		}
	}

	// A step's round is how often the list must be read again from the top before all that it needs has come.
	rounds := make([]int, len(steps))
	for next := 0; next < len(free); next++ {
		needed := free[next]
		for _, i := range dependents[needed] {
			round := rounds[needed]
			if i < needed {
				round++
			}
			rounds[i] = max(rounds[i], round)

			unmet[i]--
			if unmet[i] == 0 {
				free = append(free, i)
			}
		}
	}

	slices.SortFunc(free, func(a, b int) int { return cmp.Or(rounds[a]-rounds[b], a-b) })
	for _, i := range free {
		sorted = append(sorted, steps[i])
	}

	for i := range steps {
		if unmet[i] > 0 {
			stuck = append(stuck, steps[i])
		}
	}

	return sorted, stuck
}

// indexesByID returns the index of each of count steps.
func indexesByID(count int, stepAt func(index int) *Step) map[string]int {
	indexByID := make(map[string]int, count)
	for i := range count {
		indexByID[stepAt(i).ID] = i
	}
	return indexByID
}

// dependencyIndexes returns, for each of count steps, the indexes of the steps that it needs.
func dependencyIndexes(count int, stepAt func(index int) *Step) [][]int {
	indexByID := indexesByID(count, stepAt)

	dependencies := make([][]int, count)
	for i := range count {
		for _, id := range stepAt(i).Needs() {
			if index, exists := indexByID[id]; exists {
				dependencies[i] = append(dependencies[i], index)
			}
		}
	}

	return dependencies
}

// dependentIndexes returns, for each step, the indexes of the steps that need it.
func dependentIndexes(dependencies [][]int) [][]int {
	dependents := make([][]int, len(dependencies))
	for i, needs := range dependencies {
		for _, needed := range needs {
			dependents[needed] = append(dependents[needed], i)
		}
	}
	return dependents
}

// findCycle returns the ids of the steps that are in a cycle or wait for one, or nil.
func findCycle(steps []Step) []string {
	_, stuck := sortByDependency(steps)

	var ids []string
	for _, step := range stuck {
		ids = append(ids, step.ID)
	}
	return ids
}

// dependsOn reports whether a step is the target step, or needs it directly or indirectly. Both are indexes.
func dependsOn(dependencies [][]int, step, target int) bool {
	visited := map[int]bool{}

	var visit func(index int) bool
	visit = func(index int) bool {
		if index == target {
			return true
		}
		if visited[index] {
			return false
		}

		visited[index] = true
		return slices.ContainsFunc(dependencies[index], visit)
	}

	return visit(step)
}
