package agents_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/zalando/go-keyring"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/workbench/agents"
	"a2adesk/storage"
)

func TestMain(m *testing.M) {
	keyring.MockInit()
	os.Exit(m.Run())
}

// fixture is a registry over a real store.
type fixture struct {
	*agents.Registry
	t      *testing.T
	folder string
	store  *storage.Store
	client *client.Client
}

func newFixture(t *testing.T) *fixture {
	t.Helper()

	f := &fixture{t: t, folder: t.TempDir()}
	f.open()
	t.Cleanup(f.close)

	return f
}

func (f *fixture) open() {
	f.t.Helper()

	var err error
	f.store, err = storage.Open(f.folder)
	must(f.t, err)

	f.client = client.New("test")
	f.Registry, err = agents.NewRegistry(f.client, f.store.Bucket, f.store.AgentSettings())
	must(f.t, err)
}

func (f *fixture) close() {
	f.client.Close()
	must(f.t, f.store.Close())
}

// restart reads everything again, as the next start of the program would.
func (f *fixture) restart() {
	f.t.Helper()

	f.close()
	f.open()
}

// add adds an agent from what a user would type: a URL, a path or a card.
func (f *fixture) add(text string) agents.Agent {
	f.t.Helper()

	agent, err := f.Add(f.t.Context(), parseRef(f.t, text))
	must(f.t, err)

	return agent
}

func (f *fixture) get(id string) agents.Agent {
	f.t.Helper()

	agent, listed := f.Get(id)
	if !listed {
		f.t.Fatalf("agent %s is not in the list", id)
	}
	return agent
}

// refresh does a routine refresh, and returns the agent as it is afterwards.
func (f *fixture) refresh(id string) agents.Agent {
	f.t.Helper()

	f.Refresh(f.t.Context(), id, true)
	return f.get(id)
}

func (f *fixture) card(id string) *card.Card {
	f.t.Helper()

	found, err := f.get(id).Card()
	must(f.t, err)

	return found.Card
}

func (f *fixture) edit(id string, edit func(*agents.Record)) {
	f.t.Helper()
	must(f.t, f.Edit(id, edit))
}

func (f *fixture) attachInput(id, skillID string, schema *jsondoc.Value) {
	f.t.Helper()
	must(f.t, f.AttachSchemas(id, skillID, func(s *agents.Schemas) { s.Input = schema }))
}

func (f *fixture) names() []string {
	var names []string
	for _, agent := range f.List() {
		names = append(names, agent.Name())
	}
	return names
}

// storedKeys counts the keys in all of the registry's buckets.
func (f *fixture) storedKeys() int {
	f.t.Helper()

	count := 0
	for _, name := range []string{"agents", "cards", "card-versions"} {
		keys, err := f.store.Bucket(name).Keys("")
		must(f.t, err)
		count += len(keys)
	}
	return count
}

// fullBucket is a bucket on a disk that has no room.
type fullBucket struct{ kv.Bucket }

func (fullBucket) Put(string, []byte) error { return errors.New("no space left") }

const (
	cardPath       = "/.well-known/agent-card.json"
	legacyCardPath = "/.well-known/agent.json"
)

// newCard returns a valid card with a name and some skills, each given as JSON.
func newCard(name string, skills ...string) string {
	text := strings.Replace(agenttest.Card, "SKILLS", strings.Join(skills, ","), 1)
	return strings.Replace(text, "Stand-in", name, 1)
}

func newSkill(id, name, description string, tags ...string) string {
	return fmt.Sprintf(`{"id":%q,"name":%q,"description":%q,"tags":%s}`,
		id, name, description, jsondoc.NewStrings(tags...))
}

func startAgent(t *testing.T, name string) *agenttest.Agent {
	t.Helper()
	return agenttest.Start(t, newCard(name), agenttest.CompleteAtOnce)
}

func writeCardFile(t *testing.T, text string) string {
	t.Helper()

	path := filepath.Join(t.TempDir(), "card.json")
	must(t, os.WriteFile(path, []byte(text), 0o600))

	return path
}

// cardServer serves a card that the test can change or move, which an agenttest agent's cannot be.
type cardServer struct {
	*httptest.Server

	mu   sync.Mutex
	path string
	text string
	// status, if it is not zero, is the answer to every request.
	status   int
	requests []string
}

func startCardServer(t *testing.T, path, text string) *cardServer {
	t.Helper()

	s := &cardServer{path: path, text: text}
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)

	return s
}

func (s *cardServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()

	s.requests = append(s.requests, r.URL.Path)

	switch {
	case s.status != 0:
		w.WriteHeader(s.status)
	case r.URL.Path == s.path:
		_, _ = io.WriteString(w, s.text)
	default:
		http.NotFound(w, r)
	}
}

// serve replaces the card and its path, and clears any status and the log of requests.
func (s *cardServer) serve(path, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()

	s.path = path
	s.text = text
	s.status = 0
	s.requests = nil
}

func (s *cardServer) failWith(status int) {
	s.mu.Lock()
	defer s.mu.Unlock()

	s.status = status
}

func (s *cardServer) requestedPaths() string {
	s.mu.Lock()
	defer s.mu.Unlock()

	return strings.Join(s.requests, " ")
}

func parseRef(t *testing.T, text string) client.Ref {
	t.Helper()

	ref, err := client.ParseRef(text)
	must(t, err)

	return ref
}

func must(t *testing.T, err error) {
	t.Helper()

	if err != nil {
		t.Fatal(err)
	}
}

func assertEqual[T any](t *testing.T, what string, want, got T) {
	t.Helper()

	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func assertErrorHas(t *testing.T, err error, text string) {
	t.Helper()

	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("want an error with %q, got %v", text, err)
	}
}

// codeOf returns a fault's code, or "" for nil.
func codeOf(f *fault.Fault) fault.Code {
	if f == nil {
		return ""
	}
	return f.Code
}
