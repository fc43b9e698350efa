package chart

import (
	"slices"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

const (
	minColumnSpacing = 18
	maxColumnSpacing = 32
)

// grid says where a graph's nodes go at one width.
type grid struct {
	// cells has a cell for each node.
	cells []cell
	// heights has the number of nodes in each column.
	heights []int
	// rowCount is the height of the tallest column, and at least one.
	rowCount int
	width    float32
}

type cell struct {
	column int
	row    int
}

func newGrid(nodes []Node, edges []Edge, viewWidth float32) grid {
	g := grid{cells: make([]cell, len(nodes)), rowCount: 1, width: viewWidth - 2*theme.Margin}

	deepest := 0
	for i := range nodes {
		deepest = max(deepest, nodes[i].Depth)
	}

	lastColumn := max(min(deepest, int(g.width/minColumnPitch)-1), 1)
	g.heights = make([]int, lastColumn+1)

	for i := range nodes {
		column := min(nodes[i].Depth, lastColumn)
		g.cells[i] = cell{column: column, row: g.heights[column]}
		g.heights[column]++
		g.rowCount = max(g.rowCount, g.heights[column])
	}

	isArc := func(edge Edge) bool { return g.cells[edge.From].column >= g.cells[edge.To].column }
	if slices.ContainsFunc(edges, isArc) {
		g.width -= arcMargin - theme.Margin
	}

	return g
}

func (g grid) rect(c cell) kit.Rect {
	spaces := float32(len(g.heights) - 1)

	// The spaces give way before the nodes' titles do.
	spacing := min(max((g.width-(spaces+1)*minColumnPitch)/spaces, minColumnSpacing), maxColumnSpacing)
	width := min(maxNodeWidth, (g.width-spaces*spacing)/(spaces+1))

	// A short column is centred on the nodes that have a curve.
	rowsAbove := float32(max(min(g.rowCount, maxCurves)-g.heights[c.column], 0)) / 2

	return kit.Rect{
		X: theme.Margin + float32(c.column)*(g.width-width)/spaces,
		Y: graphPadding + (rowsAbove+float32(c.row))*nodePitch,
		W: width,
		H: nodeHeight,
	}
}
