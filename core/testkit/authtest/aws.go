package authtest

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// AWSKeys are made up.
type AWSKeys struct {
	ID           string `json:"AccessKeyId"`
	Secret       string `json:"SecretAccessKey"`
	SessionToken string `json:"SessionToken,omitempty"`
	Expiration   string `json:"Expiration,omitempty"`
}

// The keys that an AWS knows. It says that the last have expired.
var (
	LongTermKeys  = AWSKeys{ID: "made-up-long-term", Secret: "planted/long+term/key"}
	TemporaryKeys = AWSKeys{
		ID:           "made-up-temporary",
		Secret:       "planted/temporary+key",
		SessionToken: strings.Repeat("planted/session+", 150) + "==", // Long enough to be cut off where it is quoted.
	}
	ExpiredKeys = AWSKeys{ID: "made-up-expired", Secret: "planted/expired+key", SessionToken: "planted/old+session"}
)

// SetVariables puts the keys, and no region, in the environment until the test ends.
func (k AWSKeys) SetVariables(t testing.TB) {
	t.Setenv("AWS_ACCESS_KEY_ID", k.ID)
	t.Setenv("AWS_SECRET_ACCESS_KEY", k.Secret)
	t.Setenv("AWS_SESSION_TOKEN", k.SessionToken)
	t.Setenv("AWS_REGION", "")
	t.Setenv("AWS_DEFAULT_REGION", "")
}

// JSON returns the keys as a credential_process command prints them.
func (k AWSKeys) JSON() string {
	data, _ := json.Marshal(k) // Strings always encode.
	return `{"Version":1,` + string(data[1:])
}

// AWS checks Signature V4 as AWS's front door does. It shares no code with the signer.
type AWS struct {
	// Scope is the region and the service, as in "us-east-1/execute-api".
	Scope string
	// ClockOffset is how far its clock is ahead.
	ClockOffset time.Duration

	mu         sync.Mutex
	signatures []string
}

var authorizationPattern = regexp.MustCompile(
	`^AWS4-HMAC-SHA256 Credential=([^/]+)/(\d{8})/(.+)/aws4_request, ?SignedHeaders=([a-z0-9;-]+), ?Signature=(\w+)$`)

// Refuse answers a request that is not properly signed, and reports whether it has.
func (a *AWS) Refuse(w http.ResponseWriter, r *http.Request) bool {
	now := time.Now().Add(a.ClockOffset)
	problem := a.check(r, now)
	if problem == "" {
		return false
	}

	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Date", now.UTC().Format(http.TimeFormat))
	w.WriteHeader(http.StatusForbidden)
	_ = json.NewEncoder(w).Encode(map[string]string{"message": problem})

	return true
}

// Signatures returns every signature that was sent.
func (a *AWS) Signatures() []string {
	a.mu.Lock()
	defer a.mu.Unlock()

	return slices.Clone(a.signatures)
}

// check returns what is wrong with a request, in the words that clients look for, or "".
func (a *AWS) check(r *http.Request, now time.Time) string {
	match := authorizationPattern.FindStringSubmatch(r.Header.Get("Authorization"))
	if match == nil {
		return "Missing Authentication Token"
	}

	a.mu.Lock()
	a.signatures = append(a.signatures, match[5])
	a.mu.Unlock()

	known := []AWSKeys{LongTermKeys, TemporaryKeys, ExpiredKeys}
	index := slices.IndexFunc(known, func(k AWSKeys) bool {
		return k.ID == match[1] && k.SessionToken == r.Header.Get("X-Amz-Security-Token")
	})

	stamp := r.Header.Get("X-Amz-Date")
	signedAt, _ := time.Parse("20060102T150405Z", stamp)

	switch {
	case index < 0:
		return "The security token included in the request is invalid."
	case known[index] == ExpiredKeys:
		return "The security token included in the request is expired"
	case match[3] != a.Scope:
		return "Credential should be scoped to " + a.Scope
	case now.Sub(signedAt) > 5*time.Minute:
		return "Signature expired: " + stamp
	case signedAt.Sub(now) > 5*time.Minute:
		return "Signature not yet current: " + stamp
	}

	canonical := canonicalRequest(r, match[4])
	scope := match[2] + "/" + match[3] + "/aws4_request"
	toSign := fmt.Sprintf("AWS4-HMAC-SHA256\n%s\n%s\n%x", stamp, scope, sha256.Sum256([]byte(canonical)))

	// Each step's digest is the next one's key, and the last is the signature.
	digest := []byte("AWS4" + known[index].Secret)
	for _, step := range append(strings.Split(scope, "/"), toSign) {
		mac := hmac.New(sha256.New, digest)
		mac.Write([]byte(step))
		digest = mac.Sum(nil)
	}

	if fmt.Sprintf("%x", digest) != match[5] {
		return "The request signature we calculated does not match the signature you provided.\n\n" + canonical
	}

	return ""
}

// canonicalRequest escapes the path as it was sent once more, and leaves the body to be read again.
func canonicalRequest(r *http.Request, signedHeaders string) string {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))

	sentPath, _, _ := strings.Cut(r.RequestURI, "?")
	path := strings.ReplaceAll(escape(sentPath), "%2F", "/")

	var parameters []string
	for name, values := range r.URL.Query() {
		for _, value := range values {
			parameters = append(parameters, escape(name)+" "+escape(value)) // A space sorts a name before a longer one.
		}
	}
	slices.Sort(parameters)
	query := strings.ReplaceAll(strings.Join(parameters, "&"), " ", "=")

	header := r.Header.Clone()
	header.Set("Host", r.Host)

	var headers strings.Builder
	for name := range strings.SplitSeq(signedHeaders, ";") {
		headers.WriteString(name + ":" + strings.Join(header.Values(name), ",") + "\n")
	}

	bodyHash := fmt.Sprintf("%x", sha256.Sum256(body))
	return strings.Join([]string{r.Method, path, query, headers.String(), signedHeaders, bodyHash}, "\n")
}

func escape(text string) string {
	return strings.ReplaceAll(url.QueryEscape(text), "+", "%20")
}
