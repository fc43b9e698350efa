package route

import "strings"

// Fold spells a text without case or accents, so that texts which differ only in those compare equal.
func Fold(text string) string { return plain(strings.ToLower(strings.ToUpper(text))) }
