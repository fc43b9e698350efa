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

// maxShownSide is the most pixels kept on a side, which is more than a pane has.
const maxShownSide = 1600

// picture shows bytes that are an image, whatever their media type claims. Otherwise it is nil.
func picture(data string) kit.View {
	config, _, err := image.DecodeConfig(strings.NewReader(data))
	if err != nil || config.Width == 0 || config.Height == 0 {
		return nil
	}

	if config.Width*config.Height > limit.ImagePixels {
		return kit.NewText(fmt.Sprintf("At %d × %d, this image is past the limit of %d megapixels for a preview. It can still be saved.",
			config.Width, config.Height, limit.ImagePixels/1_000_000), theme.Quiet)
	}

	sound := withoutDamagedExtras(data)
	decoded, _, err := image.Decode(strings.NewReader(sound))
	if err != nil {
		return kit.NewText("The image is damaged or incomplete: "+err.Error(), theme.Quiet)
	}

	scale := min(1, maxShownSide/float32(max(config.Width, config.Height)))
	size := fyne.NewSize(max(float32(config.Width)*scale, 1), max(float32(config.Height)*scale, 1))
	pixels := image.NewRGBA(image.Rect(0, 0, int(size.Width), int(size.Height)))
	draw.ApproxBiLinear.Scale(pixels, pixels.Bounds(), decoded, decoded.Bounds(), draw.Src, nil)
	view := &imageView{image: &canvas.Image{Image: pixels, ScaleMode: canvas.ImageScaleFastest}, natural: size}
	view.Init(view)
	if len(sound) < len(data) {
		return kit.Column(4, view, kit.NewText("Some of the image's metadata has a wrong checksum, and was passed over.", theme.Caption))
	}

	return view
}

type imageView struct {
	kit.Base
	image   *canvas.Image
	natural fyne.Size
}

func (v *imageView) HeightFor(width float32) float32 {
	return v.natural.Height * min(1, width/v.natural.Width)
}

func (v *imageView) Draw(p *kit.Pen, size fyne.Size) {
	p.Object(v.image, kit.Rect{W: min(size.Width, v.natural.Width), H: v.HeightFor(size.Width)})
}
