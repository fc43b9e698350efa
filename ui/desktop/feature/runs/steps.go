package runs

import (
	"cmp"
	"slices"

	"a2adesk/core/run/answer"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/view/work"
)

// stepKey identifies a thought or a tool call by its position among those of its kind.
type stepKey struct {
	isTool bool
	index  int
}

// buildSteps shows the thoughts and the tool calls in the order in which they began. It runs in the background.
func (p *resultsPane) buildSteps(said answer.Answer, choices resultChoices) kit.View {
	var keys []stepKey
	for i := range said.Thoughts {
		keys = append(keys, stepKey{index: i})
	}
	for i := range said.Tools {
		keys = append(keys, stepKey{isTool: true, index: i})
	}

	entryOf := func(key stepKey) int {
		if key.isTool {
			return said.Tools[key.index].Entry
		}
		return said.Thoughts[key.index].Entry
	}
	slices.SortStableFunc(keys, func(a, b stepKey) int { return cmp.Compare(entryOf(a), entryOf(b)) })

	column := kit.Column(6)
	for _, key := range keys[:min(len(keys), choices.limit)] {
		isOpen := choices.opened[key]
		toggle := func() {
			p.choices.opened[key] = !isOpen
			p.refresh()
		}

		if key.isTool {
			column.Add(work.ToolCall(said.Tools[key.index], isOpen, toggle))
		} else {
			column.Add(work.Thought(said.Thoughts[key.index], isOpen, toggle))
		}
	}

	return column
}
