package jsondoc

import "slices"

// MaxColumns is how many keys still make a table.
const MaxColumns = 24

// Columns returns the keys of a list of records in the order that they first appear, or nil if the
// value is not such a list. Cut is set if there are more than a table can hold.
func (v *Value) Columns() (keys []string, cut bool) {
	for _, item := range v.Items() {
		if len(item.Members()) == 0 {
			return nil, false
		}

		for _, m := range item.Members() {
			if isNew := !slices.Contains(keys, m.Key); isNew && len(keys) < MaxColumns {
				keys = append(keys, m.Key)
			} else if isNew {
				cut = true
			}
		}
	}

	return keys, cut
}
