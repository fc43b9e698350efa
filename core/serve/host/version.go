package host

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
)

// versionOf returns the version that a request asks for, in which a patch number plays no part (§3.6).
func versionOf(r *http.Request) a2a.ProtocolVersion {
	asked := cmp.Or(r.Header.Get(a2a.SvcParamVersion), r.URL.Query().Get(a2a.SvcParamVersion), string(a2av0.Version))
	numbers := strings.SplitN(asked, ".", 3)
	return a2a.ProtocolVersion(strings.Join(numbers[:min(len(numbers), 2)], "."))
}

// withoutPatch exists because the SDK compares the whole of a version.
func withoutPatch(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if len(r.Header.Values(a2a.SvcParamVersion)) <= 1 { // Several are the SDK's to refuse.
			r.Header.Set(a2a.SvcParamVersion, string(versionOf(r)))
		}
		next.ServeHTTP(w, r)
	})
}
