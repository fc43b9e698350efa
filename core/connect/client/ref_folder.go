package client

import (
	"os"
	"path/filepath"
	"strings"

	"a2adesk/core/base/fault"
)

// cardFileNames are where a folder plainly has a card.
var cardFileNames = []string{
	".well-known/agent-card.json", ".well-known/agent.json",
	"agent-card.json", "agent_card.json", "agent.json", "card.json",
}

// IsPathIn reports whether a text is the path of something in a folder, or a mistyped one that starts in
// one of its subfolders. The folder "" is the working directory.
func IsPathIn(folder, text string) bool {
	if text == "" || strings.Contains(text, "://") {
		return false
	}
	if _, err := os.Lstat(filepath.Join(folder, text)); err == nil {
		return true
	}

	first, _, _ := strings.Cut(filepath.ToSlash(text), "/")
	return first != "" && !looksLikeHost(first) && isFolder(filepath.Join(folder, first))
}

// looksLikeHost reports whether what comes before the first slash is more likely a host than a folder.
func looksLikeHost(first string) bool {
	return strings.ContainsAny(first, ".:") || first == "localhost"
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// cardFilesIn returns those of cardFileNames that a folder has.
func cardFilesIn(folder string) []string {
	var names []string
	for _, name := range cardFileNames {
		if info, err := os.Stat(filepath.Join(folder, name)); err == nil && !info.IsDir() {
			names = append(names, name)
		}
	}
	return names
}

// cardFileOf returns the path of a folder's only card. For any other path, it returns that path.
func cardFileOf(path string) string {
	if names := cardFilesIn(path); len(names) == 1 {
		return filepath.Join(path, names[0])
	}
	return path
}

// folderFault says why a folder does not stand for a card.
func folderFault(folder string) error {
	const hint = "Give the path of the card's file. If you mean a host, start with http:// or https://."

	if names := cardFilesIn(folder); len(names) > 1 {
		return fault.New(fault.CardNotFound, "%s is a folder with several cards", folder).
			WithDetails(names...).
			WithHint(hint)
	}

	return fault.New(fault.CardNotFound, "%s is a folder with no card", folder).
		WithDetails("It has none of " + strings.Join(cardFileNames, ", ") + ".").
		WithHint(hint)
}
