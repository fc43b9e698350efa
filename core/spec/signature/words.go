package signature

import "strings"

// Words says whose key it was and what that proves, without the state.
func (v Verdict) Words() string {
	if v.Signer == "" {
		return v.Note
	}
	return strings.TrimSpace("Checked with " + v.Signer + ". " + v.Note)
}
