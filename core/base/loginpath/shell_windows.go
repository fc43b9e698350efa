package loginpath

// shellPath has nothing to add, since Windows gives every program the user's PATH.
func shellPath() string { return "" }
