package workspace

import "a2adesk/core/base/human"

// Command returns the command line with which the user would give the secret its value.
func (m *MissingSecret) Command() string {
	return "a2adesk workspace secret set " + human.ShellQuote(m.Name) + m.Environment.flag()
}

// Command returns the command line with which the user would approve the fault's origin.
func (n *NotApproved) Command(origin string) string {
	return "a2adesk workspace approve " + human.ShellQuote(origin) + n.Environment.flag()
}

func (e *Environment) flag() string {
	if e.Name == "" {
		return ""
	}

	return " --env " + human.ShellQuote(e.Name)
}
