package diff_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"

	"battlelab/store/transcript"
	"battlelab/tui/widget/diff"
)

func TestLines(t *testing.T) {
	const letters = "a\nb\nc\nd\ne\nf\ng\nh\ni\nj\nk\nl\nm\nn\n"
	for _, test := range []struct {
		name, old, new, want string
		added, removed       int
	}{
		{"no change", "a\n", "a\n", "", 0, 0},
		{"a new file", "", "a\n\n\tb\n", "+ a|+ |+     b", 3, 0},
		{"an emptied file", "a\n", "", "- a", 0, 1},
		{"a fragment", "a\nb", "a\nb\nc", "  a|  b|+ c", 1, 0},
		{"near changes", "a\nb\nc\n", "A\nb\nC\n", "- a|+ A|  b|- c|+ C", 2, 2},
		{
			"far changes", letters, strings.NewReplacer("a\n", "", "j", "J").Replace(letters),
			"- a|  b|  c|  d|  …|  g|  h|  i|- j|+ J|  k|  l|  m", 1, 2,
		},
		{"a moved line", "a\nb\nc\n", "b\nc\na\n", "- a|  b|  c|+ a", 1, 1},
		{"only the last newline", "a", "a\n", `\ Adds the newline at the end`, 0, 0},
		{"a long line", "", strings.Repeat("語", 15), "+ " + strings.Repeat("語", 14) + "|+…語", 1, 0},
	} {
		t.Run(test.name, func(t *testing.T) {
			change := transcript.Diff{Old: test.old, New: test.new}
			if d := cmp.Diff(test.want, ansi.Strip(strings.Join(diff.Lines(change, 31), "|"))); d != "" {
				t.Error(d)
			}
			if added, removed := diff.Stat(change); added != test.added || removed != test.removed {
				t.Errorf("got +%d -%d, want +%d -%d", added, removed, test.added, test.removed)
			}
		})
	}
}

func TestAnEnormousLineIsShownWhole(t *testing.T) {
	line := strings.Repeat("x👩‍👩‍👧", 5000)
	var shown strings.Builder
	for _, row := range diff.Lines(transcript.Diff{New: line}, 40) {
		if ansi.StringWidth(row) > 40 {
			t.Fatalf("too wide: %q", row)
		}
		shown.WriteString(strings.TrimLeft(ansi.Strip(row), "+ …"))
	}
	if shown.String() != line {
		t.Error("the rows do not add up to the line")
	}
}

func TestRowsAreThoseOfTheWholePatch(t *testing.T) {
	patch := diff.Compare(transcript.Diff{Old: "gone\n", New: strings.Repeat("a\n\n\t\tb\n語語語語語語👩‍👩‍👧\n", 9) + strings.Repeat("x", 2100)})
	for _, width := range []int{1, 10, 11, 15, 16, 80} {
		want, rows := diff.Paint(patch.Text, width), patch.Fit(width)
		if rows.Len() != len(want) {
			t.Fatalf("%d rows at width %d, want %d", rows.Len(), width, len(want))
		}
		for from := range min(len(want), 200) {
			to := min(from+from%23, len(want))
			if got := rows.Slice(from, to); !slices.Equal(got, want[from:to]) {
				t.Fatalf("rows %d to %d at width %d are %q, want %q", from, to, width, got, want[from:to])
			}
		}
	}
}

func everyTenthLineChanged() transcript.Diff {
	var before, after strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&before, "\ttotal += price(%d, 1)\n", i)
		fmt.Fprintf(&after, "\ttotal += price(%d, %d)\n", i, min(i%10, 1))
	}
	return transcript.Diff{Old: before.String(), New: after.String()}
}

func TestManyChangesAreCountedExactly(t *testing.T) {
	if added, removed := diff.Stat(everyTenthLineChanged()); added != 2000 || removed != 2000 {
		t.Errorf("got +%d -%d, want 2000 of each", added, removed)
	}
}

func BenchmarkLines(b *testing.B) {
	change := everyTenthLineChanged()
	for b.Loop() {
		diff.Lines(change, 120)
	}
}
