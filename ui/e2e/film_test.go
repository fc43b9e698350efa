//go:build e2e

package e2e

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"os"
	"slices"
	"time"
)

const (
	frameInterval = 200 * time.Millisecond
	// maxFilmBytes keeps the README quick to load.
	maxFilmBytes = 1_500_000
	// unchanged is the palette's index for a pixel that shows the frame before it.
	unchanged = 0
)

// film is an animation of the screen. Each frame has only what has changed.
type film struct {
	frames []*image.Paletted
	times  []time.Time

	palette color.Palette
	indexes map[[3]byte]uint8
	// shown is the whole of the last frame.
	shown *image.Paletted
}

// saveFilm saves an animation of what happens on the screen during some actions.
func (s *screen) saveFilm(path string, act func()) {
	s.Helper()

	f := &film{
		palette: color.Palette{color.RGBA{}},
		indexes: map[[3]byte]uint8{},
		shown:   image.NewPaletted(screenSize, nil),
	}

	stop := make(chan struct{})
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)

		for ticks := time.Tick(frameInterval); ; {
			f.capture(bytes.Clone(s.pixels))

			select {
			case <-ticks:
			case <-stop:
				return
			}
		}
	}()

	func() {
		defer close(stop)
		act()
	}()
	<-stopped

	encoded, err := f.encode()
	if err != nil || len(encoded) > maxFilmBytes {
		s.Fatalf("the animation has %d bytes: %v", len(encoded), err)
	}
	if err := os.WriteFile(path, encoded, 0o600); err != nil {
		s.Fatal(err)
	}
}

func (f *film) capture(pixels []byte) {
	now := time.Now()
	frame := image.NewPaletted(screenSize, nil)

	var changed image.Rectangle
	var last [3]byte
	var index uint8

	for i := range frame.Pix {
		if pixel := [3]byte(pixels[4*i:]); pixel != last || i == 0 {
			last = pixel
			index = f.indexOf(pixel)
		}

		if f.shown.Pix[i] != index {
			f.shown.Pix[i] = index
			frame.Pix[i] = index

			at := image.Pt(i%screenSize.Dx(), i/screenSize.Dx())
			changed = changed.Union(image.Rectangle{Min: at, Max: at.Add(image.Pt(1, 1))})
		}
	}

	if !changed.Empty() {
		f.frames = append(f.frames, frame.SubImage(changed).(*image.Paletted))
		f.times = append(f.times, now)
	}
}

// indexOf takes a pixel as blue, green and red. It adds the colour to the palette, unless that has one close to it.
func (f *film) indexOf(pixel [3]byte) uint8 {
	if index, isKnown := f.indexes[pixel]; isKnown {
		return index
	}

	wanted := color.RGBA{R: pixel[2], G: pixel[1], B: pixel[0], A: 0xff}
	index := f.palette.Index(wanted)
	if (index == unchanged || !isClose(wanted, f.palette[index].(color.RGBA))) && len(f.palette) < 256 {
		index = len(f.palette)
		f.palette = append(f.palette, wanted)
	}

	f.indexes[pixel] = uint8(index)
	return uint8(index)
}

// isClose is strict about dark colours, which are the theme's surfaces. Lighter ones are mostly the edges of letters.
func isClose(a, b color.RGBA) bool {
	tolerance := 3 + int(max(a.R, a.G, a.B))/16
	distance := func(x, y uint8) int { return int(max(x, y) - min(x, y)) }

	return max(distance(a.R, b.R), distance(a.G, b.G), distance(a.B, b.B)) <= tolerance
}

func (f *film) encode() ([]byte, error) {
	animation := &gif.GIF{
		Image:  f.frames,
		Config: image.Config{ColorModel: f.palette, Width: screenSize.Dx(), Height: screenSize.Dy()},
	}

	ends := slices.Concat(f.times[1:], []time.Time{time.Now()})
	for i, frame := range f.frames {
		frame.Palette = f.palette
		animation.Delay = append(animation.Delay, int(ends[i].Sub(f.times[i]).Milliseconds()/10))
	}

	var encoded bytes.Buffer
	err := gif.EncodeAll(&encoded, animation)

	return encoded.Bytes(), err
}
