package theme

import (
	"image/color"
	"math"
	"testing"

	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"
)

// luminance is as WCAG defines it.
func luminance(c color.NRGBA) (sum float64) {
	for i, weight := range []float64{0.2126, 0.7152, 0.0722} {
		channel := float64([]uint8{c.R, c.G, c.B}[i]) / 255
		sum += weight * math.Pow((channel+0.055)/1.055, 2.4)
	}
	return sum
}

func TestEveryInkIsReadableOnEverySurface(t *testing.T) {
	type colorPair struct {
		text       Color
		background Color
	}

	pairs := []colorPair{{OnAccent, Accent}, {OnAccent, Error}}
	for _, ink := range []Color{Foreground, Muted, Accent, Success, Warning, Error, NeedsInput} {
		pairs = append(pairs, colorPair{ink, Sidebar}, colorPair{ink, Surface}, colorPair{ink, Raised})
	}

	for _, variant := range []fyne.ThemeVariant{fynetheme.VariantLight, fynetheme.VariantDark} {
		for _, pair := range pairs {
			a := luminance(pair.text.Resolve(variant)) + 0.05
			b := luminance(pair.background.Resolve(variant)) + 0.05
			if contrast := max(a/b, b/a); contrast < 4.5 {
				t.Errorf("%v in variant %d has a contrast of %.1f", pair, variant, contrast)
			}
		}
	}
}
