package schematest

import (
	"os"
	"path/filepath"
	"testing"
)

// PublicCards returns the folder of real cards that A2ADESK_CARDS names, or skips the test. The cards
// belong to their authors, so they are not in the repository. They name real hosts: never call them.
func PublicCards(t testing.TB) (folder string, files []string) {
	t.Helper()

	folder = os.Getenv("A2ADESK_CARDS")
	if folder == "" {
		t.Skip("A2ADESK_CARDS is not set")
	}

	files, _ = filepath.Glob(filepath.Join(folder, "*.json"))
	if len(files) == 0 {
		t.Fatalf("no cards in %s", folder)
	}

	return folder, files
}
