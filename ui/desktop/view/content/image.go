package content

import (
	"fmt"
	"image"
	_ "image/gif" // Each of these registers its format.
	_ "image/jpeg"
	_ "image/png"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // Registers its format.

	"a2adesk/core/base/limit"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// maxImageSide is the most pixels that are kept along a side, which is more than a pane can show.
const maxImageSide = 1600

const (
	tooLargeFormat = "At %d × %d, this image is past the limit of %d megapixels for a preview. It can still be saved."
	repairedNote   = "Some of the image's metadata has a wrong checksum, and was passed over."
)

// imagePreview shows bytes that are an image, whatever their declared media type. It returns nil if
// they are not.
func imagePreview(data string) kit.View {
	config, _, err := image.DecodeConfig(strings.NewReader(data))
	if err != nil || config.Width == 0 || config.Height == 0 {
		return nil
	}

	if config.Width*config.Height > limit.ImagePixels {
		message := fmt.Sprintf(tooLargeFormat, config.Width, config.Height, limit.ImagePixels/1_000_000)
		return kit.NewText(message, theme.MutedBody)
	}

	repaired := dropDamagedPNGChunks(data)
	decoded, _, err := image.Decode(strings.NewReader(repaired))
	if err != nil {
		return kit.NewText("The image is damaged or incomplete: "+err.Error(), theme.MutedBody)
	}

	view := newImageView(decoded, previewSize(config))
	if len(repaired) < len(data) {
		return kit.Column(4, view, kit.NewText(repairedNote, theme.Caption))
	}
	return view
}

// previewSize returns an image's size, scaled down if a side is longer than maxImageSide.
func previewSize(config image.Config) fyne.Size {
	width := float32(config.Width)
	height := float32(config.Height)
	scale := min(1, maxImageSide/max(width, height))

	return fyne.NewSize(max(width*scale, 1), max(height*scale, 1))
}

// imageView shows an image at its natural size, or smaller if the pane is narrower.
type imageView struct {
	kit.Base
	image   *canvas.Image
	natural fyne.Size
}

// newImageView makes a view that keeps a copy of an image, scaled to a size.
func newImageView(source image.Image, size fyne.Size) *imageView {
	scaled := image.NewRGBA(image.Rect(0, 0, int(size.Width), int(size.Height)))
	draw.ApproxBiLinear.Scale(scaled, scaled.Bounds(), source, source.Bounds(), draw.Src, nil)

	v := &imageView{
		image:   &canvas.Image{Image: scaled, ScaleMode: canvas.ImageScaleFastest},
		natural: size,
	}
	v.Init(v)
	return v
}

func (v *imageView) HeightFor(width float32) float32 {
	return v.natural.Height * min(1, width/v.natural.Width)
}

func (v *imageView) Draw(p *kit.Pen, size fyne.Size) {
	p.Object(v.image, kit.Rect{W: min(size.Width, v.natural.Width), H: v.HeightFor(size.Width)})
}
