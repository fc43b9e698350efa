package jsondoc

import "slices"

// MaxColumns is the maximum number of columns in a table.
const MaxColumns = 24

// Columns returns the keys of a list of records in the order that they first appear, or nil if the
// value is not such a list. It sets truncated if there are more than MaxColumns.
func (v *Value) Columns() (keys []string, truncated bool) {
	for _, item := range v.EachItem {
		if item.Kind() != Object || item.Len() == 0 {
			return nil, false
		}

		for key := range item.EachMember {
			if slices.Contains(keys, key) {
				continue
			}

			if len(keys) < MaxColumns {
				keys = append(keys, key)
			} else {
				truncated = true
			}
		}
	}

	return keys, truncated
}
