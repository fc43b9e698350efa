package catalog_test

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	diff "github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/limit"
	"a2adesk/core/connect/catalog"
	"a2adesk/core/connect/client"
)

// site serves pages by path, with its own origin in place of SITE. A page that starts with > is a redirect.
type site struct {
	*httptest.Server
	mu    sync.Mutex
	asked []*http.Request
}

func serve(t *testing.T, pages func(path string) string) *site {
	s := new(site)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.asked = append(s.asked, r)
		s.mu.Unlock()

		page := strings.ReplaceAll(pages(r.URL.Path), "SITE", "http://"+r.Host)
		if target, redirects := strings.CutPrefix(page, ">"); redirects {
			http.Redirect(w, r, target, http.StatusFound)
		} else if page == "" {
			http.NotFound(w, r)
		} else {
			_, _ = w.Write([]byte(page))
		}
	}))

	t.Cleanup(s.Close)
	return s
}

type pages map[string]string

func (p pages) get(path string) string { return p[path] }

func of(entries ...string) string {
	return `{"specVersion":"1.0","entries":[` + strings.Join(entries, ",") + `]}`
}

func entry(mediaType, name, target string) string {
	if !strings.HasPrefix(target, "{") {
		return fmt.Sprintf(`{"displayName":%q,"type":%q,"url":%q}`, name, mediaType, target)
	}
	return fmt.Sprintf(`{"displayName":%q,"type":%q,"data":%s}`, name, mediaType, target)
}

func agent(name, target string) string  { return entry(catalog.CardType, name, target) }
func nested(name, target string) string { return entry(catalog.CatalogType, name, target) }

func browse(t *testing.T, c *client.Client, given string) (catalog.Listing, error) {
	t.Helper()
	if c == nil {
		c = client.New("test")
	}

	t.Cleanup(c.Close)
	ref, err := client.ParseRef(given)
	if err != nil {
		t.Fatal(err)
	}

	return catalog.Browse(t.Context(), c, ref)
}

// expect compares each item's path, name, and reference or reason, with SITE for a prefix.
func expect(t *testing.T, c *client.Client, given, prefix string, want ...string) {
	t.Helper()
	listing, err := browse(t, c, given)
	var got []string

	for _, item := range listing.Items {
		where := strings.Replace(cmp.Or(string(item.Skipped), item.Ref.String()), prefix, "SITE", 1)
		got = append(got, strings.Join(append(item.Path, item.Name), "/")+" "+filepath.ToSlash(where))
		if item.Skipped != "" && (item.Note == "" || item.Ref != client.Ref{}) {
			t.Errorf("skipped as %+v", item)
		}
	}

	if d := diff.Diff(want, got); d != "" || err != nil {
		t.Error(d, err)
	}
}

const inlineCard = `{"name":"Inner","url":"https://a.example","protocolVersion":"0.3","skills":[{"id":"s","tags":["t"]}]}`

func TestEverySpellingOfAnEntryIsRead(t *testing.T) {
	const typed = `"type":"` + catalog.CardType + `"`
	for _, test := range []struct {
		entries string
		want    []string
	}{
		{`{"identifier":"urn:a","mediaType":"` + catalog.CardType + `","url":"a/card"}`, []string{"urn:a SITE/in/a/card"}},
		{`{"display_name":"A","media_type":"Application/A2A-Agent+JSON; v=1","url":" ../a "}`, []string{"A SITE/a"}},
		{`{` + typed + `,"url":"/a","extensions":{"com.github.a2aproject.inspector":{"name":"A"}}}`, []string{"A SITE/a"}},
		{`{` + typed + `,"url":"/a","data":` + inlineCard + `}`, []string{"Inner pasted JSON"}},
		{fmt.Sprintf(`{"inline":%q}`, inlineCard), []string{"Inner pasted JSON"}},
		{
			`{"name":"A","url":"/.well-known/agent.json"},{"name":"B","url":"/b"},7`,
			[]string{"A SITE/.well-known/agent.json", "B invalid", "Unnamed entry invalid"},
		},
		{entry("application/mcp-server-card+json", "M", "/m"), []string{"M other-type"}},
		{agent("A", "") + "," + agent("B", `{"x":1}`) + "," + agent("C", "http://"), []string{"A invalid", "B invalid", "C invalid"}},
		{
			agent("A", "file:///card.json") + "," + nested("B", "file:///c.json") + "," + agent("C", `c:/card.json`),
			[]string{"A not-http", "B not-http", "C not-http"},
		},
		{agent("A", "/a?api_key=k&v=1") + "," + agent("B", "/a?v=1#x"), []string{"A SITE/a?v=1", "B repeated"}},
		{
			`{"id":"a","version":"1.9.0",` + typed + `,"url":"/9"},{"id":"a","version":"1.10.0",` + typed + `,"url":"/10"}`,
			[]string{"a older-version", "a SITE/10"},
		},
		{nested("N", of(agent("A", "a"))) + "," + nested("Bad", `{}`), []string{"N/A SITE/in/a", "Bad invalid"}},
	} {
		s := serve(t, pages{"/in/c.json": of(test.entries)}.get)
		expect(t, nil, s.URL+"/in/c.json", s.URL, test.want...)
		if len(s.asked) != 1 {
			t.Errorf("%s: %d requests", test.entries, len(s.asked))
		}
	}
}

func TestNestedCatalogsAreListedInPlace(t *testing.T) {
	s := serve(t, pages{
		catalog.WellKnown: of(nested("N", "/moved"), agent("A", "/a"), nested("Gone", "/gone"), nested("Page", "/page"), nested("Again", "/moved")),
		"/moved":          ">/n/c.json",
		"/n/c.json":       of(agent("B", "b"), nested("Up", catalog.WellKnown), nested("Self", "c.json"), nested("Round", "/round")),
		"/round":          ">" + catalog.WellKnown,
		"/page":           "<html>",
	}.get)

	expect(t, nil, strings.TrimPrefix(s.URL, "http://"), s.URL,
		"N/B SITE/n/b", "N/Up loop", "N/Self loop", "N/Round loop", "A SITE/a", "Gone unreachable", "Page invalid", "Again repeated")
}

func TestFloodsEndAtTheLimits(t *testing.T) {
	many := func(n int, entry func(name string) string) string {
		entries := make([]string, n)
		for i := range entries {
			entries[i] = entry(fmt.Sprint(i))
		}
		return of(entries...)
	}

	deep := of()
	for range 20 {
		deep = of(nested("n", deep))
	}

	for name, test := range map[string]struct {
		page        func(path string) string
		maxRequests int
		last        catalog.Reason
	}{
		"deep":        {func(path string) string { return of(nested("n", path+"x")) }, 1 + limit.CatalogDepth, catalog.TooDeep},
		"deep inline": {func(string) string { return deep }, 1, catalog.TooDeep},
		"wide": {func(path string) string {
			return many(60, func(n string) string { return nested(n, path+"-"+n) })
		}, 1 + limit.NestedCatalogs, catalog.TooMany},
		"long": {func(string) string { return many(limit.CatalogEntries+5, func(n string) string { return agent(n, n) }) }, 1, catalog.TooMany},
		"heavy": {func(path string) string {
			return many(30, func(n string) string { return nested(n, path+"-"+n) }) + strings.Repeat(" ", 7<<20)
		}, 15, catalog.TooMany},
	} {
		s := serve(t, test.page)
		listing, err := browse(t, nil, s.URL+"/c")
		if err != nil || len(s.asked) > test.maxRequests || len(listing.Items) > limit.CatalogEntries+1 ||
			listing.Items[len(listing.Items)-1].Skipped != test.last {
			t.Errorf("%s: %d requests, %d items, %v", name, len(s.asked), len(listing.Items), err)
		}
	}
}

func TestAFileNamesOnlyFilesBesideIt(t *testing.T) {
	folder := t.TempDir()
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	wide, _ := utf16.String(of(agent("É", "cards/a%20b.json"), agent("Up", "../a.json"), nested("N", "n.json")))
	fenced := "\ufeff```json\r\n" + of(agent("Root", "/a.json"), nested("Back", "c.json")) + "\r\n```\r\n"
	for name, text := range map[string]string{"c.json": wide, "n.json": fenced} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}

	expect(t, nil, filepath.Join(folder, "c.json"), folder, "É SITE/cards/a b.json", "Up not-http", "N/Root not-http", "N/Back loop")
	expect(t, nil, of(agent("A", "a.json")), folder, "A not-http")
}

func TestWhatIsNoCatalogIsExplained(t *testing.T) {
	s := serve(t, pages{
		"/": "<html>", "/card.json": inlineCard, "/broken.json": "{\n,", "/new.json": `{"specVersion":"2.0","entries":[]}`,
		"/large.json": of() + strings.Repeat(" ", limit.Document.Bytes),
	}.get)

	for path, want := range map[string]string{
		"":             "No catalog was found",
		"/card.json":   "an agent's card",
		"/broken.json": "line 2, column 1",
		"/new.json":    "specVersion is 2.x",
		"/large.json":  "limit of 8 MiB",
	} {
		_, err := browse(t, nil, s.URL+path)
		if err == nil || !strings.Contains(err.Error(), want) || (fault.From(err).Code == fault.CardNotFound) != (path == "") {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestACancelledBrowseListsNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	s := serve(t, func(path string) string {
		if path == "/n" {
			cancel()
		}
		return of(nested("N", "/n"))
	})

	c := client.New("test")
	defer c.Close()

	if listing, err := catalog.Browse(ctx, c, client.Ref{URL: s.URL}); err == nil || listing.Items != nil {
		t.Error(listing, err)
	}
}
