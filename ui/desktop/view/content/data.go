package content

import (
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

const maxTableRows = 2000

// data shows each list of records as a table, and what is left as a table of fields.
func data(text string) kit.View {
	value, err := jsondoc.Parse(text)
	switch {
	case isRecords(value):
		return records(value)
	case err != nil || value.Len() == 0:
		return JSON(text)
	}

	column := kit.Column(10)
	tables := 0
	rest := value.MapChildren(func(key string, member *jsondoc.Value) *jsondoc.Value {
		if !isRecords(member) || tables == 20 {
			return member
		}
		tables++
		column.Add(kit.Column(4, kit.NewLabel(key, theme.ID), records(member)))
		return nil
	})

	if rest.Len() == 0 {
		return column
	}

	var rows []kit.TableRow
	addFields(&rows, rest, 0)
	return column.Add(limited(kit.NewTable([]kit.TableColumn{{Title: "Field", Style: theme.Code}, {Title: "Value", Style: theme.Body}}, rows), len(rows) == maxTableRows))
}

func isRecords(value *jsondoc.Value) bool {
	keys, _ := value.Columns()
	return keys != nil
}

func records(list *jsondoc.Value) kit.View {
	items := list.Items()[:min(list.Len(), maxTableRows)]
	keys, cut := list.Columns()
	cut = cut || list.Len() > maxTableRows
	columns := make([]kit.TableColumn, len(keys))
	for i, key := range keys {
		columns[i] = kit.TableColumn{Title: key, Style: theme.Body}
	}

	rows := make([]kit.TableRow, len(items))
	for i, item := range items {
		for _, column := range columns {
			rows[i].Cells = append(rows[i].Cells, item.Get(column.Title).Text())
		}
	}

	return limited(kit.NewTable(columns, rows), cut)
}

func addFields(rows *[]kit.TableRow, value *jsondoc.Value, depth int) {
	value.MapChildren(func(key string, child *jsondoc.Value) *jsondoc.Value {
		switch {
		case len(*rows) == maxTableRows:
		case child.Len() == 0 || depth == 8:
			*rows = append(*rows, kit.TableRow{Cells: []string{key, child.Text()}, Depth: depth})
		default:
			*rows = append(*rows, kit.TableRow{Cells: []string{key, ""}, Depth: depth})
			addFields(rows, child, depth+1)
		}
		return nil
	})
}

func limited(table *kit.Table, cut bool) kit.View {
	if !cut {
		return table
	}
	return kit.Column(4, kit.NewLabel("A table shows up to "+human.Count(maxTableRows, "row")+" and "+human.Count(jsondoc.MaxColumns, "column")+"; the JSON has all of it.", theme.Caption), table)
}
