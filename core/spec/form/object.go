package form

import (
	"cmp"
	"slices"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

// syncMembers makes the children those that the schema names for this value. New ones go to fill.
func (f *Field) syncMembers(value *jsondoc.Value, fill func(*Field)) {
	shape := f.Shape
	if shape.Conditional() {
		shape = shape.Given(cmp.Or(value, jsondoc.NewObject()), f.form.deadline)
	}
	if f.dormant == nil {
		f.dormant = map[string]*Field{}
	}

	var extras []*Field
	for _, child := range f.Children {
		if child.Extra {
			extras = append(extras, child)
		} else {
			f.dormant[child.Name] = child
		}
	}

	f.Children = nil
	required := shape.Required()
	for _, name := range shape.Names() {
		property := shape.Property(name)
		child := f.dormant[name]
		if property.Types() == 0 {
			continue
		}

		if i := slices.IndexFunc(extras, func(extra *Field) bool { return extra.Name == name }); child == nil && i >= 0 {
			child = extras[i]
			extras = slices.Delete(extras, i, i+1)
			child.Extra = false
			child.Revision++
		}

		if child == nil {
			child = f.form.newField(f, name, property, required[name])
			fill(child)
		}

		child.reshape(property)
		child.setRequired(required[name])
		f.Children = append(f.Children, child)
	}

	f.Children = append(f.Children, extras...)
}

// setRequired gives a blank field the meaning that a blank has under its new rule.
func (f *Field) setRequired(required bool) {
	if f.Required == required {
		return
	}

	f.Required = required
	switch {
	case !f.Touched:
		f.start()
	case f.cleared:
		f.held, _ = f.parse("")
	}
}

// resync applies conditions until they settle, since a field that appears may meet another.
func (f *Field) resync() {
	for round := 0; f.open && round < 4; round++ {
		before := slices.Clone(f.Children)
		f.syncMembers(f.Value(), (*Field).start)
		if slices.Equal(before, f.Children) {
			return
		}
	}
}

func (f *Field) loadMembers(object *jsondoc.Value) {
	order := make(map[string]int, object.Len())
	for i, m := range object.Members() {
		order[m.Key] = i
	}

	if len(order) < object.Len() {
		return // Repeated keys can only be kept whole.
	}

	f.held, f.open, f.keepEmpty = nil, true, f.Required || object.Len() == 0
	f.syncMembers(object, func(child *Field) { child.load(object.Get(child.Name)) })
	shown := make(map[string]bool, len(f.Children))
	for _, child := range f.Children {
		shown[child.Name] = true
	}

	for _, m := range object.Members() {
		if !shown[m.Key] {
			extra := f.appendExtra(m.Key, f.Shape.Property(m.Key))
			extra.named = true
			extra.load(m.Value)
		}
	}

	last := -1
	for _, child := range f.Children {
		if position, present := order[child.Name]; present {
			if position < last {
				f.order = order
			}
			last = position
		}
	}
}

func (f *Field) appendExtra(name string, shape schema.Shape) *Field {
	extra := f.form.newField(f, name, shape, true)
	extra.Extra = true
	f.Children = append(f.Children, extra)
	return extra
}

// InvitesExtras reports whether an Object is a map, or otherwise asks for members of the user's naming.
func (f *Field) InvitesExtras() bool {
	_, invited := f.Shape.Extra()
	return f.Kind == Object && invited
}

// AddExtra adds a member with no name yet.
func (f *Field) AddExtra() {
	f.edit(func() {
		if !f.open {
			f.unfold()
		}
		shape, _ := f.Shape.Extra()
		f.appendExtra("", shape).start()
	})
}

// Rename changes an extra member's name.
func (f *Field) Rename(name string) {
	f.edit(func() {
		f.Name = name
		f.named = name != ""
		if shape := f.parent.Shape.Property(name); f.named && shape.Types() != 0 {
			f.reshape(shape)
		}
	})
}

const (
	needsName = "Give it a name"
	nameTaken = "Another field has this name"
)

// IsAboutName reports whether a problem is with an extra member's name rather than its value.
func IsAboutName(problem string) bool { return problem == needsName || problem == nameTaken }

func (f *Field) readMembers(at string, s *Snapshot) *jsondoc.Value {
	members := make([]jsondoc.Member, 0, len(f.Children))
	taken := make(map[string]bool, len(f.Children))
	for _, child := range f.Children {
		switch {
		case child.Extra && !child.named:
			if child.Touched {
				s.note(child, needsName)
			}
		case taken[child.Name]:
			s.note(child, nameTaken)
		default:
			taken[child.Name] = true
			value := child.read(jsondoc.Child(at, child.Name), s)
			if value == nil && child.Extra {
				s.note(child, needsValue)
			}
			members = append(members, jsondoc.Pair(child.Name, value))
		}
	}

	if f.order != nil {
		position := func(m jsondoc.Member) int {
			if i, loaded := f.order[m.Key]; loaded {
				return i
			}
			return len(f.order)
		}

		slices.SortStableFunc(members, func(a, b jsondoc.Member) int { return position(a) - position(b) })
	}

	return jsondoc.NewObject(members...)
}
