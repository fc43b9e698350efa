package yamldoc

import (
	"slices"

	"a2adesk/core/base/jsondoc"
)

func isNothing(v *jsondoc.Value) bool { return v.Kind() == jsondoc.Absent || v.Kind() == jsondoc.Null }

// isSame reports whether two values are spelt alike in JSON.
func isSame(a, b *jsondoc.Value) bool {
	switch {
	case a == b:
		return true
	case a.Kind() != b.Kind() || a.Len() != b.Len():
		return false
	case a.Kind() == jsondoc.Array:
		return slices.EqualFunc(a.Items(), b.Items(), isSame)
	case a.Kind() == jsondoc.Object:
		return slices.EqualFunc(a.Members(), b.Members(), func(x, y jsondoc.Member) bool {
			return x.Key == y.Key && isSame(x.Value, y.Value)
		})
	default:
		return a.Text() == b.Text()
	}
}

// with returns a tree that has a value at a path, and reports whether the path can have one. Nil removes it.
func (d *document) with(tree *jsondoc.Value, path []string, value *jsondoc.Value) (*jsondoc.Value, bool) {
	if len(path) == 0 {
		return value, true
	}

	step := path[0]
	switch {
	case step == "-" && (isNothing(tree) || tree.Kind() == jsondoc.Array):
		item, ok := d.with(nil, path[1:], value)
		return d.withItem(tree, tree.Len(), item), ok
	case isNothing(tree) || tree.Kind() == jsondoc.Object:
		child, ok := d.with(tree.Get(step), path[1:], value)
		return tree.With(step, child), ok
	case tree.Kind() != jsondoc.Array || indexIn(tree, step) < 0:
		return nil, false
	}

	index := indexIn(tree, step)
	items := slices.Clone(tree.Items())
	origins := indexesOf(tree)

	item, ok := d.with(items[index], path[1:], value)
	if item == nil {
		return d.newList(slices.Delete(items, index, index+1), slices.Delete(origins, index, index+1)), ok
	}

	items[index] = item
	return d.newList(items, origins), ok
}

// withItem returns a list with one more item.
func (d *document) withItem(list *jsondoc.Value, index int, item *jsondoc.Value) *jsondoc.Value {
	items := slices.Insert(slices.Clone(list.Items()), index, item)
	return d.newList(items, slices.Insert(indexesOf(list), index, isNew))
}

func (d *document) newList(items []*jsondoc.Value, origins []int) *jsondoc.Value {
	list := jsondoc.NewArray(items...)
	d.origins[list] = origins
	return list
}

func indexesOf(list *jsondoc.Value) []int {
	indexes := make([]int, list.Len())
	for i := range indexes {
		indexes[i] = i
	}
	return indexes
}

// merge returns the file's value with the changes that lead from before to after.
func (d *document) merge(file, before, after *jsondoc.Value) *jsondoc.Value {
	switch {
	case isSame(before, after):
		return file
	case file.Kind() != after.Kind():
		return after
	case after.Kind() == jsondoc.Object:
		return d.mergeObjects(file, before, after)
	case after.Kind() != jsondoc.Array || before.Kind() != jsondoc.Array || before.Len() != file.Len():
		return after
	}

	origins := align(before.Items(), after.Items())
	items := slices.Clone(after.Items())
	for i, origin := range origins {
		if origin != isNew {
			items[i] = d.merge(file.Item(origin), before.Item(origin), items[i])
		}
	}
	return d.newList(items, origins)
}

func (d *document) mergeObjects(file, before, after *jsondoc.Value) *jsondoc.Value {
	var members []jsondoc.Member
	for key, value := range after.EachMember {
		members = append(members, jsondoc.Pair(key, d.merge(file.Get(key), before.Get(key), value)))
	}

	for _, m := range file.Members() {
		if after.Get(m.Key) == nil && before.Get(m.Key) == nil {
			members = append(members, m)
		}
	}
	return jsondoc.NewObject(members...)
}
