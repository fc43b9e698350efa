//go:build e2e

package e2e

import (
	"encoding/base64"
	"strings"
	"testing"
	"time"
)

// BenchmarkSignedIn times a stream that has to be searched for a token, beside the same one with none.
func BenchmarkSignedIn(b *testing.B) {
	// It starts as a JWT does, with the letter that most often ends a word.
	token := base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"RS256"}` + strings.Repeat("claim", 147)))
	loads := func(string) []string { return []string{flood, chunks, "escapes 100000"} }
	eachTrial(b, loads, func(b *testing.B, t trial) {
		var unsigned []time.Duration
		t.compareWithBaseline(b, func() time.Duration {
			unsigned = append(unsigned, t.timeCommandLine(b))
			return timed(b, home(b.TempDir()).command(headless,
				"send", "-a", t.agent, "--transport", t.binding, "--stream", "--record", "--text", t.load, "--bearer", token))
		})

		b.ReportMetric(percentile(unsigned, 0.5), "unsigned-ms")
	})
}
