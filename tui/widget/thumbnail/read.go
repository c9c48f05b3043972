package thumbnail

import (
	"errors"
	"image"
	_ "image/gif" // Each format registers its decoder.
	_ "image/jpeg"
	_ "image/png"
	"io"
	"os"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp"
)

const (
	// mostPixels admits a 24-megapixel photograph. A decoder allocates what the header claims, however short the file.
	mostPixels = 25_000_000
	mostBytes  = 25 << 20
	// keptSide is the longer side, in pixels, of the copy that thumbnails are drawn from.
	keptSide = 48
)

var errTooLarge = errors.New("the picture is too large to decode")

// read returns a small copy of the picture in a file.
func read(path string) (*image.RGBA, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, image.ErrFormat
	case info.Size() > mostBytes:
		return nil, errTooLarge
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	switch claimed, _, err := image.DecodeConfig(io.NewSectionReader(file, 0, mostBytes)); {
	case err != nil:
		return nil, err
	case claimed.Width <= 0 || claimed.Height <= 0:
		return nil, image.ErrFormat
	case claimed.Width > mostPixels/claimed.Height:
		return nil, errTooLarge
	}
	picture, _, err := image.Decode(file)
	if err != nil {
		return nil, err
	}
	// Averaging every pixel of a photograph would take longer than decoding it, so a sample is averaged instead.
	sample := scale(draw.ApproxBiLinear, picture, 8*keptSide, 8*keptSide)
	return shrink(sample, keptSide, keptSide), nil
}

func shrink(picture image.Image, width, height int) *image.RGBA {
	return scale(draw.BiLinear, picture, width, height)
}

// scale fits a picture within a size, keeping its proportions.
func scale(scaler draw.Scaler, picture image.Image, width, height int) *image.RGBA {
	from := picture.Bounds()
	width, height = min(width, height*from.Dx()/max(from.Dy(), 1)), min(height, width*from.Dy()/max(from.Dx(), 1))
	scaled := image.NewRGBA(image.Rect(0, 0, max(width, 1), max(height, 1)))
	scaler.Scale(scaled, scaled.Rect, picture, from, draw.Src, nil)
	return scaled
}
