package composer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sahilm/fuzzy"

	"battlelab/redact"
)

const (
	mostFileChoices = 50
	// mostScored bounds the work of fuzzy scoring, which is too slow for every file of a large project.
	mostScored = 300
)

// index is a folder's files, shortest path first, ready to be searched on each key.
type index []file

type file struct {
	path, lower string
	letters     letterSet
}

// letterSet says roughly which bytes a text holds once, twice and three times, to rule most files out at a glance.
type letterSet struct{ once, twice, thrice uint64 }

func (s letterSet) covers(other letterSet) bool {
	return other.once&^s.once|other.twice&^s.twice|other.thrice&^s.thrice == 0
}

func lettersOf(lower string) (set letterSet) {
	for _, b := range []byte(lower) {
		bit := uint64(1) << (26 + b%38)
		if b >= 'a' && b <= 'z' {
			bit = 1 << (b - 'a')
		}
		set = letterSet{set.once | bit, set.twice | set.once&bit, set.thrice | set.twice&bit}
	}
	return set
}

func newIndex(paths []string) index {
	slices.SortFunc(paths, func(a, b string) int {
		if len(a) != len(b) {
			return cmp.Compare(len(a), len(b))
		}
		return strings.Compare(a, b)
	})
	// Git lists a file once for each side of a conflict.
	paths = slices.Compact(paths)
	// A search reads the paths in this order, which is far quicker if they lie in memory so.
	packed := strings.Join(paths, "")
	files := make(index, 0, len(paths))
	for _, path := range paths {
		path, packed = redact.Clean(packed[:len(path)]), packed[len(path):]
		lower := strings.ToLower(path)
		files = append(files, file{path, lower, lettersOf(lower)})
	}
	return files
}

// search lists the files with the typed text in their name, then in their path, then spread over their path.
func (files index) search(typed string) []string {
	typed = strings.TrimPrefix(strings.ToLower(typed), "./")
	letters := lettersOf(typed)
	var named, within, scattered []string
	for i := range files {
		switch f := &files[i]; {
		case !f.letters.covers(letters):
		case strings.Contains(f.lower, typed):
			if strings.Contains(f.lower[strings.LastIndexByte(f.lower, '/')+1:], typed) {
				named = append(named, f.path)
			} else if len(within) < mostFileChoices {
				within = append(within, f.path)
			}
		case len(scattered) < mostScored && spreadOver(f.lower, typed):
			scattered = append(scattered, f.path)
		}
		if len(named) == mostFileChoices {
			return named
		}
	}
	found := slices.Concat(named, within)
	for _, match := range fuzzy.Find(typed, scattered) {
		found = append(found, match.Str)
	}
	return found[:min(len(found), mostFileChoices)]
}

func spreadOver(path, typed string) bool {
	for _, b := range []byte(typed) {
		at := strings.IndexByte(path, b)
		if at < 0 {
			return false
		}
		path = path[at+1:]
	}
	return true
}
