package redact_test

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"battlelab/redact"
)

const source = `// Total adds up the lines of a cart and rounds once, at the end.
func Total(lines []Line, tax float64) (Cents, error) {
	var sum float64
	for i, line := range lines {
		if line.Quantity < 0 {
			return 0, fmt.Errorf("line %d has a negative quantity", i)
		}
		sum += float64(line.Price) * float64(line.Quantity)
	}
	return Cents(math.Round(sum * tax)), nil
}
`

func randomSecrets(count, length int) []string {
	random := rand.NewChaCha8([32]byte{})
	values := make([]string, count)
	for i := range values {
		data := make([]byte, length*3/4)
		_, _ = random.Read(data)
		values[i] = base64.RawURLEncoding.EncodeToString(data)
	}
	return values
}

func BenchmarkAdd100(b *testing.B) {
	for _, length := range []int{32, 2000} {
		values := randomSecrets(100, length)
		b.Run(fmt.Sprint(length), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				knowing(values...)
			}
		})
	}
}

func BenchmarkCleanAndMask(b *testing.B) {
	values := randomSecrets(100, 32)
	r := knowing(values...)
	for name, sample := range map[string]string{
		"source":  source,
		"JSON":    fmt.Sprintf("%q", source),
		"colour":  strings.ReplaceAll(source, "line", "\x1b[1mline\x1b[m"),
		"base64":  randomSecrets(101, 1<<14)[100],
		"secrets": strings.Repeat(source, 10) + values[0],
	} {
		text := strings.Repeat(sample, 1<<20/len(sample))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				r.Text(text)
			}
		})
	}
}

func BenchmarkStreamOfSmallChunks(b *testing.B) {
	text := strings.Repeat(source, 1400)
	chunks := cut(text, 24)
	for name, r := range map[string]*redact.Redactor{"no secrets": redact.New(), "100 secrets": knowing(randomSecrets(100, 32)...)} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				stream := r.Stream()
				for _, chunk := range chunks {
					stream.Write(chunk)
				}
			}
		})
	}
}

func BenchmarkFragments(b *testing.B) {
	values, screen := randomSecrets(100, 64), strings.Repeat(source, 20)
	b.Run("first use", func(b *testing.B) {
		for b.Loop() {
			knowing(values...).FindFragments("")
		}
	})
	b.Run("a screen", func(b *testing.B) {
		r := knowing(values...)
		r.FindFragments("")
		for b.Loop() {
			r.FindFragments(screen)
		}
	})
}
