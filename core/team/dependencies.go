package team

import "slices"

// sortByDependency puts each step after those that it needs, and otherwise keeps their order.
// Steps that are in a cycle, or that wait for one, are returned as stuck.
func sortByDependency(steps []Step) (sorted, stuck []Step) {
	dependencies := dependencyIndexes(len(steps), func(i int) *Step { return &steps[i] })
	isSorted := make([]bool, len(steps))

	for {
		countBefore := len(sorted)
		for i := range steps {
			if !isSorted[i] && allSet(isSorted, dependencies[i]) {
				sorted = append(sorted, steps[i])
				isSorted[i] = true
			}
		}

		if len(sorted) == countBefore {
			break
		}
	}

	for i := range steps {
		if !isSorted[i] {
			stuck = append(stuck, steps[i])
		}
	}

	return sorted, stuck
}

// allSet reports whether the flags at all the indexes are true.
func allSet(flags []bool, indexes []int) bool {
	for _, i := range indexes {
		if !flags[i] {
			return false
		}
	}
	return true
}

// dependencyIndexes returns, for each of count steps, the indexes of the steps that it needs.
func dependencyIndexes(count int, stepAt func(index int) *Step) [][]int {
	indexByID := make(map[string]int, count)
	for i := range count {
		indexByID[stepAt(i).ID] = i
	}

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
	visited := make([]bool, len(dependencies))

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
