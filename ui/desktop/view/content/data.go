package content

import (
	"fmt"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

const (
	maxTables    = 20
	maxTableRows = 2000
	// maxFieldDepth is the depth at which a table of fields shows a nested value as one cell.
	maxFieldDepth = 8
)

// dataTables shows JSON text as tables: one for each list of records, and one for the other fields.
func dataTables(text string) kit.View {
	value, err := jsondoc.Parse(text)
	if isRecordList(value) {
		return recordTable(value)
	}
	if err != nil || value.Len() == 0 {
		return JSON(text)
	}

	column := kit.Column(10)
	others := value.MapChildren(func(key string, child *jsondoc.Value) *jsondoc.Value {
		if !isRecordList(child) || column.Len() == maxTables {
			return child
		}

		column.Add(kit.Column(4, kit.NewLabel(key, theme.ID), recordTable(child)))
		return nil // Leaves it out of the others.
	})

	if others.Len() > 0 {
		column.Add(fieldTable(others))
	}
	return column
}

// isRecordList reports whether a value is an array of objects that can be shown as a table.
func isRecordList(value *jsondoc.Value) bool {
	keys, _ := value.Columns()
	return keys != nil
}

// recordTable shows an array of objects, with a row for each object and a column for each key.
func recordTable(list *jsondoc.Value) kit.View {
	keys, hasMoreKeys := list.Columns()
	columns := make([]kit.TableColumn, len(keys))
	for i, key := range keys {
		columns[i] = kit.TableColumn{Title: key, Style: theme.Body}
	}

	records := list.Items()[:min(list.Len(), maxTableRows)]
	rows := make([]kit.TableRow, len(records))
	for i, record := range records {
		for _, key := range keys {
			rows[i].Cells = append(rows[i].Cells, record.Get(key).Text())
		}
	}

	table := kit.NewTable(columns, rows)
	if hasMoreKeys || list.Len() > maxTableRows {
		return withLimitNote(table)
	}
	return table
}

// fieldTable shows a value's children as a tree of names and values.
func fieldTable(value *jsondoc.Value) kit.View {
	columns := []kit.TableColumn{
		{Title: "Field", Style: theme.Code},
		{Title: "Value", Style: theme.Body},
	}
	rows := appendFieldRows(nil, value, 0)

	table := kit.NewTable(columns, rows)
	if len(rows) == maxTableRows {
		return withLimitNote(table)
	}
	return table
}

func appendFieldRows(rows []kit.TableRow, value *jsondoc.Value, depth int) []kit.TableRow {
	// MapChildren visits both an object's members and an array's items. Its result is not needed.
	value.MapChildren(func(key string, child *jsondoc.Value) *jsondoc.Value {
		if len(rows) == maxTableRows {
			return nil
		}

		if child.Len() == 0 || depth == maxFieldDepth {
			rows = append(rows, kit.TableRow{Cells: []string{key, child.Text()}, Depth: depth})
		} else {
			rows = append(rows, kit.TableRow{Cells: []string{key, ""}, Depth: depth})
			rows = appendFieldRows(rows, child, depth+1)
		}
		return nil
	})

	return rows
}

// withLimitNote puts a note above a table that does not show all of its data.
func withLimitNote(table *kit.Table) kit.View {
	rows := human.Count(maxTableRows, "row")
	columns := human.Count(jsondoc.MaxColumns, "column")
	note := fmt.Sprintf("A table shows up to %s and %s; the JSON has all of it.", rows, columns)

	return kit.Column(4, kit.NewLabel(note, theme.Caption), table)
}
