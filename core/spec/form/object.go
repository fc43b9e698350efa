package form

import (
	"slices"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

// maxConditionRounds bounds how often one action re-applies an object's conditions.
const maxConditionRounds = 4

// syncMembers makes the children match the properties that the schema names for a value, followed
// by the extra members. It calls initialize on each child that it creates.
func (f *Field) syncMembers(value *jsondoc.Value, initialize func(*Field)) {
	shape := f.Shape
	if shape.Conditional() {
		if value == nil {
			value = jsondoc.NewObject()
		}
		shape = shape.Given(f.form.asSent(value), f.form.deadline)
	}

	extras := f.stashMembers()
	required := shape.Required()
	for _, name := range shape.Names() {
		property := shape.Property(name)
		if property.Types() == 0 {
			continue
		}

		child := f.stash[name]
		if child == nil {
			child, extras = adoptExtra(extras, name)
		}
		if child == nil {
			child = f.form.newField(f, name, property, required[name])
			initialize(child)
		}

		child.reshape(property)
		child.setRequired(required[name])
		f.Children = append(f.Children, child)
	}

	f.Children = append(f.Children, extras...)
}

// stashMembers removes all the children. It stashes those that the schema names, and returns the others.
func (f *Field) stashMembers() (extras []*Field) {
	if f.stash == nil {
		f.stash = map[string]*Field{}
	}

	for _, child := range f.Children {
		if child.Extra {
			extras = append(extras, child)
		} else {
			f.stash[child.Name] = child
		}
	}

	f.Children = nil
	return extras
}

// adoptExtra turns the extra member of a name, if there is one, into a member that the schema names.
func adoptExtra(extras []*Field, name string) (adopted *Field, rest []*Field) {
	i := slices.IndexFunc(extras, func(extra *Field) bool { return extra.Name == name })
	if i < 0 {
		return nil, extras
	}

	adopted = extras[i]
	adopted.Extra = false
	adopted.Revision++
	return adopted, slices.Delete(extras, i, i+1)
}

// setRequired changes whether the field is required, and with that what a blank field sends.
func (f *Field) setRequired(required bool) {
	if f.Required == required {
		return
	}

	f.Required = required
	switch {
	case !f.Touched:
		f.reset()
	case f.emptied:
		f.value, _ = f.parse("")
	}
}

// applyConditions updates the members until they stop changing, since a field that appears may meet
// another condition.
func (f *Field) applyConditions() {
	for round := 0; f.open && round < maxConditionRounds; round++ {
		before := slices.Clone(f.Children)
		f.syncMembers(f.Value(), (*Field).reset)
		if slices.Equal(before, f.Children) {
			return
		}
	}
}

func (f *Field) loadMembers(object *jsondoc.Value) {
	keyOrder := make(map[string]int, object.Len())
	for i, m := range object.Members() {
		keyOrder[m.Key] = i
	}

	if len(keyOrder) < object.Len() {
		return // Fields cannot hold a repeated key, so the object is kept whole.
	}

	f.markOpen(f.Required || object.Len() == 0)
	f.syncMembers(object, func(child *Field) { child.load(object.Get(child.Name)) })

	shown := make(map[string]bool, len(f.Children))
	for _, child := range f.Children {
		shown[child.Name] = true
	}

	for _, m := range object.Members() {
		if !shown[m.Key] {
			extra := f.appendExtra(m.Key, f.Shape.Property(m.Key))
			extra.hasName = true
			extra.load(m.Value)
		}
	}

	if !isInKeyOrder(f.Children, keyOrder) {
		f.keyOrder = keyOrder
	}
}

func isInKeyOrder(fields []*Field, keyOrder map[string]int) bool {
	last := -1
	for _, field := range fields {
		index, ok := keyOrder[field.Name]
		if !ok {
			continue
		}
		if index < last {
			return false
		}
		last = index
	}

	return true
}

func (f *Field) appendExtra(name string, shape schema.Shape) *Field {
	extra := f.form.newField(f, name, shape, true)
	extra.Extra = true
	f.Children = append(f.Children, extra)
	return extra
}

// ExpectsExtras reports whether an Object is a map, or otherwise expects members that the user names.
func (f *Field) ExpectsExtras() bool {
	_, expected := f.Shape.Extra()
	return f.Kind == Object && expected
}

// AddExtra adds a member with no name yet.
func (f *Field) AddExtra() {
	f.edit(func() {
		if !f.open {
			f.expand()
		}

		shape, _ := f.Shape.Extra()
		f.appendExtra("", shape).reset()
	})
}

// Rename changes an extra member's name.
func (f *Field) Rename(name string) {
	f.edit(func() {
		f.Name = name
		f.hasName = name != ""
		if shape := f.parent.Shape.Property(name); f.hasName && shape.Types() != 0 {
			f.reshape(shape)
		}
	})
}

const (
	needsName = "Give it a name"
	nameTaken = "Another field has this name"
)

// IsNameProblem reports whether a problem is with an extra member's name rather than its value.
func IsNameProblem(problem string) bool { return problem == needsName || problem == nameTaken }

func (f *Field) readMembers(pointer string, s *Snapshot) *jsondoc.Value {
	members := make([]jsondoc.Member, 0, len(f.Children))
	taken := make(map[string]bool, len(f.Children))
	for _, child := range f.Children {
		if child.Extra && !child.hasName {
			if child.Touched {
				s.addProblem(child, needsName)
			}
			continue
		}
		if taken[child.Name] {
			s.addProblem(child, nameTaken)
			continue
		}

		taken[child.Name] = true
		value := child.read(jsondoc.Child(pointer, child.Name), s)
		if value == nil && child.Extra {
			s.addProblem(child, needsValue)
		}
		members = append(members, jsondoc.Pair(child.Name, value))
	}

	if f.keyOrder != nil {
		slices.SortStableFunc(members, func(a, b jsondoc.Member) int {
			return f.keyIndex(a.Key) - f.keyIndex(b.Key)
		})
	}

	return jsondoc.NewObject(members...)
}

// keyIndex returns a key's index in the loaded object. Keys that were added later come last.
func (f *Field) keyIndex(key string) int {
	if index, ok := f.keyOrder[key]; ok {
		return index
	}
	return len(f.keyOrder)
}
