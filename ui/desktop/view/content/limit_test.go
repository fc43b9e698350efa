package content_test

import (
	"image"
	"image/png"
	"strings"
	"testing"

	"a2adesk/core/base/limit"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/uitest"
	"a2adesk/ui/desktop/view/content"
)

func TestAnImageAtTheLimitIsShown(t *testing.T) {
	var encoded strings.Builder
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	if err := encoder.Encode(&encoded, image.NewGray(image.Rect(0, 0, 25_000, limit.ImagePixels/25_000))); err != nil {
		t.Fatal(err)
	}

	u := uitest.New(t)
	u.Show(content.Parts([]protocol.Part{{Kind: protocol.FilePart, Content: encoded.String()}}, false))
	u.Sees("file.png")
	u.DoesNotSee("megapixels")
	u.DoesNotSee("damaged")
}
