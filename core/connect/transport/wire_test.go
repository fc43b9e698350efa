package transport

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"a2adesk/core/base/limit"
)

func readAll(body io.Reader) (frames []string, err error) {
	err = ReadEvents(body, func(batch []string) { frames = append(frames, batch...) }, func() {})
	return frames, err
}

func TestEventsSurviveAnyLineEndingAndAnySplit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfN(rapid.StringMatching(`[a-z{}é:][a-z ]{0,9}(\n[a-z ]{1,3})?`), 1, 8).Draw(t, "frames")
		stream := rapid.SampledFrom([]string{"", "\ufeff", ": hello\n\n"}).Draw(t, "start")
		for _, frame := range want {
			stream += "data:" + strings.ReplaceAll(frame, "\n", "\ndata: ") + "\nid: 1\nevent: message\n\n: ping\n\n"
		}

		stream = strings.ReplaceAll(stream, "\n", rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "ending"))
		split := rapid.SampledFrom([]func(io.Reader) io.Reader{iotest.OneByteReader, iotest.HalfReader, iotest.DataErrReader}).Draw(t, "split")
		if got, err := readAll(split(strings.NewReader(stream))); err != nil || !cmp.Equal(got, want) {
			t.Fatalf("%q gave %q, %v", stream, got, err)
		}
	})
}

func TestAnUnfinishedLastEventIsKept(t *testing.T) {
	if got, _ := readAll(strings.NewReader("data: a\n\ndata: b")); !cmp.Equal(got, []string{"a", "b"}) {
		t.Errorf("got %q", got)
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}

func TestFrameLimit(t *testing.T) {
	frame := func(size int64) io.Reader {
		return io.MultiReader(strings.NewReader("data: "), io.LimitReader(endless{}, size), strings.NewReader("\n\n"))
	}
	if got, err := readAll(frame(int64(limit.Frame.Bytes))); err != nil || len(got[0]) != limit.Frame.Bytes {
		t.Errorf("at the limit: %v", err)
	}

	for _, size := range []int64{int64(limit.Frame.Bytes) + 1, 1 << 50} {
		if got, err := readAll(frame(size)); len(got) > 0 || err == nil || !strings.Contains(err.Error(), "64 MiB") {
			t.Errorf("%d bytes: got %d frames, %v", size, len(got), err)
		}
	}
}

func TestRedirects(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusTemporaryRedirect)
		case "/moved":
			http.Redirect(w, r, "/end", http.StatusFound)
		case "/kept":
			http.Redirect(w, r, "/end", http.StatusTemporaryRedirect)
		}
	}))
	defer server.Close()

	for path, want := range map[string]string{"/loop": "the limit of 5 times", "/moved": "drops the message", "/kept": ""} {
		if err := post(t, New("test"), server.URL+path); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}

func post(t *testing.T, c *Client, address string) error {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, address, strings.NewReader("{}"))
	response, err := c.Do(request)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

func TestThePublicClientStaysOffThisMachine(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the server was called") }))
	defer server.Close()

	if err := post(t, NewPublic("test"), server.URL); err == nil || !strings.Contains(err.Error(), "not a public address") {
		t.Errorf("got %v", err)
	}
}

// This only classifies text; nothing is dialled.
func TestWhichAddressesArePublic(t *testing.T) {
	for address, public := range map[string]bool{
		"203.0.113.7:443": true, "[2001:db8::1]:443": true,
		"10.0.0.1:443": false, "169.254.0.1:443": false, "100.64.0.1:443": false, "0.0.0.0:443": false,
		"[::1]:443": false, "[::ffff:127.0.0.1]:443": false, "[fd00::1]:443": false, "[64:ff9b::a00:1]:443": false,
	} {
		if err := refusePrivate("tcp", address, nil); errors.Is(err, errPrivate) == public {
			t.Errorf("%s: got %v", address, err)
		}
	}
}
