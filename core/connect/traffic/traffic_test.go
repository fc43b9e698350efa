package traffic_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/connect/transport"
)

// send makes a request of the user's own, and returns its record.
func send(t rapid.TB, c *client.Client, capture traffic.Capture, address, headers, body string) traffic.Record {
	t.Helper()
	request, err := client.NewEditedRequest("", traffic.HTTP, http.MethodPost, address, headers, body)
	if err != nil {
		t.Fatal(err)
	}

	_ = c.Exchange(traffic.WithCapture(context.Background(), capture), request, func([]string) {})
	records := c.Traffic.Records(capture.Agent)
	return records[len(records)-1]
}

// The real shell and the real curl are the oracle.
func TestTheCurlCommandMakesTheSameRequest(test *testing.T) {
	if _, err := exec.LookPath("curl"); err != nil {
		test.Skip("curl is not installed")
	}

	received := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		received <- strings.Join([]string{r.Method, r.RequestURI, r.Header.Get("X-Note"), r.Header.Get("Content-Type"), r.UserAgent(), string(body)}, "\n")
	}))
	defer server.Close()

	c := client.New("test")
	defer c.Close()

	pieces := rapid.SampledFrom([]string{
		"'", `"`, "$(echo x)", "`", `\`, "%s", "@", "-", "é",
		"\n", "\r\n", "\x00", "\x1b[2J", "\xff", "!", " ", strings.Repeat("x", 140_000),
	})
	rapid.Check(test, func(t *rapid.T) {
		body := strings.Join(rapid.SliceOfN(pieces, 0, 5).Draw(t, "body"), "")
		record := send(t, c, traffic.Capture{}, server.URL+"/a/../b?q=[1]&r={a,b}'", "X-Note: it's $HOME \"é\"\nContent-Type: a/b", body)
		want := <-received
		command, _ := record.Curl()
		shell := exec.Command("sh")
		shell.Stdin = strings.NewReader(command)
		if output, err := shell.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		if got := <-received; got != want || human.Visible(command) != command {
			t.Fatalf("%.400s\n got %.300q\nwant %.300q", command, got, want)
		}
	})
}

func TestAnExchangeIsRecordedWholeButForItsSecrets(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/old" {
			http.Redirect(w, r, "/new", http.StatusTemporaryRedirect)
			return
		}

		w.Header().Set("Content-Type", "text/event-stream")
		w.Header().Set("Set-Cookie", "id=hush-1")
		_, _ = io.WriteString(w, "data: one \x1b[2J\n\ndata: \"hush-2\"\n\n")
	}))
	defer server.Close()

	c := client.New("test")
	c.Accounts.HTTP = transport.NewWithTransport("test", server.Client().Transport)
	var printed strings.Builder
	c.Traffic.Print = func(text string) { printed.WriteString(text) }
	c.Traffic.Secrets.Protect("a", "hush-2")
	address := server.URL + "/old?api_key=hush-3&pageToken=p"
	headers := "Authorization: Bearer hush-4\nX-API-Key: hush-5"
	record := send(t, c, traffic.Capture{Agent: "a"}, address, headers, `{"broken":"hush-2`)

	timing := record.Timing
	if timing.Connect <= 0 || timing.TLS <= 0 || timing.FirstByte < timing.TLS || timing.Total < timing.FirstByte ||
		len(record.Redirects) != 1 || record.Frames != 2 {
		t.Errorf("recorded %+v", record.Exchange)
	}

	archive, _ := traffic.HAR([]traffic.Record{record}, "1")
	command, _ := record.Curl()
	all := archive + command + printed.String()
	if strings.Contains(all, "hush") || strings.Contains(all, "\x1b") || strings.Count(all, "Bearer ••••••") != 3 {
		t.Errorf("wrote %s", all)
	}

	entry := jsondoc.MustParse(archive).At("/log/entries/0")
	if entry.At("/response/content/text").Str() != "data: one \x1b[2J\n\ndata: \"••••••\"\n\n" ||
		entry.At("/request/queryString/1/value").Str() != "p" ||
		entry.At("/request/postData/text").Str() != `{"broken":"••••••` || entry.At("/timings/ssl").Rat().Sign() <= 0 {
		t.Errorf("archived %s", entry)
	}

	edited, _ := client.NewEditedRequest("", record.Kind, record.Method, server.URL, traffic.FormatHeaders(record.ExplicitHeaders()), "")
	_, err := client.NewEditedRequest("", record.Kind, record.Method, server.URL, "", secret.Masked)
	if err == nil || strings.Contains(fmt.Sprint(edited.Header), secret.Masked) {
		t.Error("a mask could be sent in place of its secret")
	}
}

func TestRoutineChecksAreListedOnlyWhenTheyDiffer(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	c := client.New("test")
	routine := traffic.Capture{Agent: "a", Routine: true}
	for range 3 {
		send(t, c, routine, server.URL, "", "")
	}

	server.Close()
	if last := send(t, c, routine, server.URL, "", ""); c.Traffic.Count("a") != 2 || last.Outcome() != "Failed" {
		t.Errorf("listed %+v", c.Traffic.Records("a"))
	}
}
