package route

import (
	"os"
	"strings"
	"testing"
)

// score routes the requests in a file of teams. It returns how many there are, and those that miss.
func score(t *testing.T, file string) (total int, misses []string) {
	t.Helper()
	text, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}

	for block := range strings.SplitSeq(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n\n") {
		table := ""
		for line := range strings.Lines(block) {
			request, want, isRequest := strings.Cut(line, " =>")
			switch {
			case strings.HasPrefix(line, "#"):
			case !isRequest:
				table += line
			default:
				total++
				if names(request, team(table)) != strings.TrimSpace(want) {
					misses = append(misses, request+" => "+names(request, team(table)))
				}
			}
		}
	}

	return total, misses
}

// A request counts only if it picks every skill that it should, and no other. The misses that are allowed
// need a word's sense, which no card gives; -v lists them.
func TestTeamsOfManyTradesAreRouted(t *testing.T) {
	for file, allowed := range map[string]int{"trades.txt": 4, "held-out.txt": 3} {
		t.Run(file, func(t *testing.T) {
			total, misses := score(t, file)
			t.Logf("%d of %d; missed: %q", total-len(misses), total, misses)
			if total == 0 || len(misses) > allowed {
				t.Errorf("more than %d miss", allowed)
			}
		})
	}
}
