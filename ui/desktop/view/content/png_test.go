package content

import (
	"image"
	"image/png"
	"strings"
	"testing"
)

func TestOnlyADamagedOptionalChunkIsDropped(t *testing.T) {
	var encoded strings.Builder
	if err := png.Encode(&encoded, image.NewGray(image.Rect(0, 0, 2, 2))); err != nil {
		t.Fatal(err)
	}

	const afterHeader = 33
	valid := encoded.String()
	damaged := valid[:afterHeader] + "\x00\x00\x00\x01iCCPxbad!" + valid[afterHeader:]
	if got := dropDamagedPNGChunks(damaged); got != valid {
		t.Errorf("got %q", got)
	}

	for _, other := range []string{valid, valid[:50], valid[:len(valid)-1] + "!", "GIF89a"} {
		if got := dropDamagedPNGChunks(other); got != other {
			t.Errorf("%q became %q", other, got)
		}
	}
}
