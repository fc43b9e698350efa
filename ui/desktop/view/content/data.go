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
	if records := asRecordList(value); records != nil {
		return records.table(maxTableRows)
	}
	if err != nil || value.Len() == 0 {
		return JSON(text)
	}

	column := kit.Column(10)
	var fields []kit.TableRow
	for key, child := range value.Children {
		if len(fields) == maxTableRows {
			break
		}

		if records := asRecordList(child); records != nil && column.Len() < maxTables {
			column.Add(kit.Column(4, kit.NewLabel(key, theme.ID), records.table(maxTableRows)))
		} else {
			fields = appendFieldRows(fields, key, child, 0)
		}
	}

	if len(fields) > 0 {
		column.Add(fieldTable(fields))
	}
	return column
}

// recordList is an array of objects that can be shown as a table.
type recordList struct {
	*jsondoc.Value
	keys        []string
	hasMoreKeys bool
}

// asRecordList returns nil for any other value.
func asRecordList(value *jsondoc.Value) *recordList {
	keys, hasMoreKeys := value.Columns()
	if keys == nil {
		return nil
	}
	return &recordList{Value: value, keys: keys, hasMoreKeys: hasMoreKeys}
}

// table shows the first objects, with a row for each object and a column for each key.
func (list *recordList) table(maxRows int) kit.View {
	columns := make([]kit.TableColumn, len(list.keys))
	for i, key := range list.keys {
		columns[i] = kit.TableColumn{Title: key, Style: theme.Body}
	}

	rows := make([]kit.TableRow, min(list.Len(), maxRows))
	for i, record := range list.EachItem {
		if i == len(rows) {
			break
		}
		for _, key := range list.keys {
			rows[i].Cells = append(rows[i].Cells, record.Get(key).Text())
		}
	}

	table := kit.NewTable(columns, rows)
	if list.hasMoreKeys || (maxRows == maxTableRows && list.Len() > maxRows) {
		return withLimitNote(table, "JSON")
	}
	return table
}

// fieldTable shows a tree of names and values.
func fieldTable(rows []kit.TableRow) kit.View {
	columns := []kit.TableColumn{
		{Title: "Field", Style: theme.Code},
		{Title: "Value", Style: theme.Body},
	}

	table := kit.NewTable(columns, rows)
	if len(rows) == maxTableRows {
		return withLimitNote(table, "JSON")
	}
	return table
}

// appendFieldRows appends a field's row, and those of its children that the table has room for.
func appendFieldRows(rows []kit.TableRow, key string, value *jsondoc.Value, depth int) []kit.TableRow {
	if value.Len() == 0 || depth == maxFieldDepth {
		return append(rows, kit.TableRow{Cells: []string{key, value.Text()}, Depth: depth})
	}

	rows = append(rows, kit.TableRow{Cells: []string{key, ""}, Depth: depth})
	for childKey, child := range value.Children {
		if len(rows) == maxTableRows {
			break
		}
		rows = appendFieldRows(rows, childKey, child, depth+1)
	}

	return rows
}

// withLimitNote puts a note above a table that does not show all of its data.
func withLimitNote(table *kit.Table, sourceName string) kit.View {
	rows := human.Count(maxTableRows, "row")
	columns := human.Count(jsondoc.MaxColumns, "column")
	note := fmt.Sprintf("A table shows up to %s and %s; the %s has all of it.", rows, columns, sourceName)

	return kit.Column(4, kit.NewLabel(note, theme.Caption), table)
}
