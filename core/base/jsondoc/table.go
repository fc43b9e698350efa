package jsondoc

import "slices"

// MaxColumns is the maximum number of columns in a table.
const MaxColumns = 24

// Columns returns the keys of a list of records in the order that they first appear, or nil if the
// value is not such a list. It sets truncated if there are more than MaxColumns.
func (v *Value) Columns() (keys []string, truncated bool) {
	for _, item := range v.Items() {
		if len(item.Members()) == 0 {
			return nil, false
		}

		for _, m := range item.Members() {
			if slices.Contains(keys, m.Key) {
				continue
			}

			if len(keys) < MaxColumns {
				keys = append(keys, m.Key)
			} else {
				truncated = true
			}
		}
	}

	return keys, truncated
}
