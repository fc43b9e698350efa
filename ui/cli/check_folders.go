package cli

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/limit"
	"a2adesk/core/check/report"
	"a2adesk/core/spec/card"
)

// expandFolders replaces each folder among the addresses with the cards under it.
func expandFolders(addresses []string) (expanded []string, passedOver []report.PassedOver, err error) {
	for _, address := range addresses {
		if info, err := os.Stat(address); err != nil || !info.IsDir() {
			expanded = append(expanded, address)
			continue
		}

		cards, others, err := findCards(address)
		if err != nil {
			return nil, nil, fault.New(fault.CardNotFound, "No card could be read in %s: %v", address, err)
		}
		if len(cards) == 0 {
			return nil, nil, noCardsFault(address, others)
		}

		expanded = append(expanded, cards...)
		passedOver = append(passedOver, others...)
	}

	return expanded, passedOver, nil
}

func noCardsFault(folder string, others []report.PassedOver) error {
	failure := fault.New(fault.CardNotFound, "No card could be read in %s: it has no .json file that is one", folder)
	for line := range strings.Lines(report.DescribePassedOver(others)) {
		failure = failure.WithDetails(strings.TrimSpace(line))
	}

	return failure.WithHint("To check a file whatever it looks like, give its own path.")
}

// findCards sorts the JSON files under a folder into cards and others.
func findCards(folder string) (cards []string, others []report.PassedOver, err error) {
	files, others, err := findJSONFiles(folder)
	if err != nil {
		return nil, nil, err
	}

	isCard := make([]bool, len(files))
	inParallel(len(files), func(i int) {
		data, err := limit.Document.ReadFile(files[i])
		isCard[i] = err != nil && len(data) == 0 || card.IsMeantAsCard(files[i], data) // The check reports the error.
	})

	for i, file := range files {
		if isCard[i] {
			cards = append(cards, file)
		} else {
			others = append(others, report.PassedOver{Path: file, Reason: "it is not an agent card"})
		}
	}

	return cards, others, nil
}

func findJSONFiles(folder string) (files []string, skipped []report.PassedOver, err error) {
	// The separator has the walk follow a link that the folder itself is.
	root := filepath.Clean(folder) + string(filepath.Separator)

	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == root {
			return err
		}

		if !entry.IsDir() {
			if strings.EqualFold(filepath.Ext(path), ".json") {
				files = append(files, path)
			}
			return nil
		}

		reason := reasonToSkipFolder(entry.Name())
		if reason == "" {
			return nil
		}

		if entry.Name() != ".git" { // No one looks for a card there.
			skipped = append(skipped, report.PassedOver{Path: path, Reason: reason})
		}
		return fs.SkipDir
	})

	return files, skipped, err
}

func reasonToSkipFolder(name string) string {
	switch {
	case name == "node_modules" || name == "site-packages" || name == "vendor":
		return "it holds installed packages"
	case strings.HasPrefix(name, ".") && name != ".well-known":
		return "it is a hidden folder"
	default:
		return ""
	}
}
