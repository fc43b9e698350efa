package sdkfix

// The SDK compares the whole A2A-Version, so it refuses 1.0.1, although §3.6 says to ignore the patch number.
//
// We rewrite the header without it.

import (
	"net/http"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"a2adesk/core/serve/host/wire"
)

// TrimPatchVersion sets each request's A2A-Version header to the major and minor version that it asks for.
func TrimPatchVersion(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A repeated header is left for the SDK to refuse.
		if len(r.Header.Values(a2a.SvcParamVersion)) <= 1 {
			r.Header.Set(a2a.SvcParamVersion, string(wire.RequestedVersion(r)))
		}
		next.ServeHTTP(w, r)
	})
}
