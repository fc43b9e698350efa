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
	sound := encoded.String()
	if got := withoutDamagedExtras(sound[:afterHeader] + "\x00\x00\x00\x01iCCPxbad!" + sound[afterHeader:]); got != sound {
		t.Errorf("got %q", got)
	}

	for _, other := range []string{sound, sound[:50], sound[:len(sound)-1] + "!", "GIF89a"} {
		if got := withoutDamagedExtras(other); got != other {
			t.Errorf("%q became %q", other, got)
		}
	}
}
