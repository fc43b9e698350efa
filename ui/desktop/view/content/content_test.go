package content_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/uitest"
	"a2adesk/ui/desktop/view/content"
)

func TestMarkdownKeepsAllItsTextAndFetchesNothing(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("an image was fetched")
	}))
	defer server.Close()

	u := uitest.New(t)
	source := "# Title\n\na < b & List<String> **bold** 2\\*3\n\n<script>x</script>\n\n" +
		"![cat](" + server.URL + ")\n\n" +
		"3. third\n\n| h |\n| - |\n| cell |\n\n```\n**code**\n```\n\n[ref]: /kept\n"
	u.Show(content.Markdown(source))

	u.Sees("Title", "a < b & List<String> \nbold\n 2*3", "<script>x</script>")
	u.Sees("Image: ", server.URL, "3.\nthird", "h\ncell", "**code**", "/kept")
}

func TestATableThatWouldExplodeStaysText(t *testing.T) {
	u := uitest.New(t)
	header := strings.Repeat("|a", 500) + "|\n" + strings.Repeat("|-", 500) + "|\n"
	u.Show(content.Markdown(header + strings.Repeat("|x|\n", 500)))
	u.Sees("|a|a|a")
}

func TestDataShowsAsTablesWithItsDigits(t *testing.T) {
	u := uitest.New(t)
	const data = `{"rows":[{"z":9007199254740993},{"a":1.50}],"deep":{"k":null}}`
	u.Show(content.Parts([]protocol.Part{{Kind: protocol.DataPart, Content: data}}, false))
	u.Sees("rows\nz\na\n9007199254740993\n1.50", "deep\nk\nnull")
}

func TestAnImagePastTheLimitIsNotDecoded(t *testing.T) {
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, image.NewGray(image.Rect(0, 0, 1, 1))); err != nil {
		t.Fatal(err)
	}

	header := encoded.Bytes()[12:33] // The chunk's type, its width and height, the rest, and its checksum.
	binary.BigEndian.PutUint64(header[4:], 20_000<<32|20_000)
	binary.BigEndian.PutUint32(header[17:], crc32.ChecksumIEEE(header[:17]))
	u := uitest.New(t)
	u.Show(content.Parts([]protocol.Part{{Kind: protocol.FilePart, Content: encoded.String()}}, false))
	u.Sees("file.png", "50 megapixels")
}

func TestSavingAFileAsksBeforeReplacingOne(t *testing.T) {
	u := uitest.New(t)
	path := filepath.Join(t.TempDir(), "out.bin")
	if err := os.WriteFile(path, []byte("a longer file that was there"), 0o600); err != nil {
		t.Fatal(err)
	}

	u.Show(content.Parts([]protocol.Part{{Kind: protocol.FilePart, Content: "\x00\xff", Filename: "../x"}}, false))
	u.Clicks("Save…")
	u.Pastes(path)
	u.Clicks("Save file")
	if data, _ := os.ReadFile(path); !strings.HasPrefix(string(data), "a longer") {
		t.Error("the file was replaced unasked")
	}

	u.Clicks("Replace it")
	u.Sees("Saved to")
	if data, _ := os.ReadFile(path); string(data) != "\x00\xff" {
		t.Errorf("saved %q", data)
	}
}
