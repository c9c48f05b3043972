package library

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"battlelab/store/transcript"
)

const picture = "testdata/templates-v3/uploads/20251009-090000-layout.png"

func saved(t testing.TB, l *Library, template Template) Template {
	t.Helper()
	template, err := l.SaveTemplate(template)
	must(t, err)
	return template
}

func found(t testing.TB, l *Library, id string) Template {
	t.Helper()
	template, err := load(t, l).Find(id)
	must(t, err)
	return template
}

func TestIDsAreMintedFromNames(t *testing.T) {
	l := install(t)
	for _, tc := range [][2]string{
		{" Review: PR #1! ", "review-pr-1"}, {"review pr 1", "review-pr-1-2"}, {"REVIEW-PR-1", "review-pr-1-3"},
		{"日本語", "template"}, {"İzmir café", "i-zmir-caf"}, {strings.Repeat("a", 47) + " b", strings.Repeat("a", 47)},
	} {
		wantEqual(t, saved(t, l, Template{Name: tc[0], Body: "x"}).ID, tc[1])
	}
	wantPrivate(t, filepath.Dir(l.paths.Templates))
	wantPrivate(t, l.paths.Templates+".lock")
}

func TestARefusedTemplateSaysWhere(t *testing.T) {
	l := install(t, "variables-v4")
	staysUnchanged(t, l)
	image := transcript.Image{Path: picture}
	for _, tc := range []struct {
		spoil func(*Template)
		part  Part
		index int
		says  string
		// takesIO is set where only a save can tell.
		takesIO bool
	}{
		{func(t *Template) { t.Name = strings.Repeat("é", 121) }, PartName, 0, "limit of 120", false},
		{func(t *Template) { t.Description = "a\nb" }, PartDescription, 0, "more than one line", false},
		{func(t *Template) { t.Tags = []string{"a", "B"} }, PartTags, 1, "tag 2", false},
		{func(t *Template) { t.Body = "a\x1b" }, PartBody, 0, "U+001B", false},
		{func(t *Template) { t.Fields = make([]Field, 13) }, PartField, 12, "limit of 12", false},
		{func(t *Template) { t.Fields = []Field{{Name: "a"}, {Name: "a"}} }, PartField, 1, "repeated", false},
		{func(t *Template) { t.Fields = []Field{{Name: "gone", Source: FromLibrary}} }, PartField, 0, "battlelab var set gone", false},
		{func(t *Template) { t.Fields = []Field{{Name: "db_password", Source: FromLibrary}} }, PartField, 0, "only one of kind secret", false},
		{func(t *Template) { t.Images = slices.Repeat(t.Images, 9) }, PartImage, 8, "limit of 8", false},
		{func(t *Template) { t.Images = []transcript.Image{image, {Path: "a.txt"}} }, PartImage, 1, "not a PNG", false},
		{func(t *Template) { t.Images = []transcript.Image{image, {Path: "/gone.png"}} }, PartImage, 1, "no such file", true},
		{func(t *Template) { t.Images[0].Path = l.paths.Uploads + "/20250101-000000-a.png" }, PartImage, 0, "is missing", true},
		{func(t *Template) { t.Name = "example-deploy-token" }, PartName, 0, "stored secret", true},
		{func(t *Template) { t.Body = "use example-shop-only-token." }, PartBody, 0, "stored secret", true},
		{func(t *Template) { t.Fields = []Field{{Name: "a", Default: `p@ss "wörd"/1`}} }, PartField, 0, "stored secret", true},
	} {
		template := Template{Name: "a", Body: "a", Images: []transcript.Image{image}}
		tc.spoil(&template)
		wantRule(t, second(l.SaveTemplate(template)), tc.part, tc.index, tc.says)
		if err := load(t, l).CheckTemplate(template); tc.takesIO {
			must(t, err)
		} else {
			wantRule(t, err, tc.part, tc.index, tc.says)
		}
	}
}

func TestASaveCopiesPicturesInAndLeavesItsArgumentAlone(t *testing.T) {
	l := install(t)
	draft := Template{Name: "a", Body: "a\r\nb", Fields: []Field{{Name: "x"}}, Images: []transcript.Image{{Name: "Layout", Path: picture}}}
	got := saved(t, l, saved(t, l, draft))
	wantEqual(t, found(t, l, "a"), Template{
		ID: "a", Name: "a", Body: "a\nb", Tags: []string{}, Stamps: got.Stamps,
		Fields: []Field{{Name: "x", Label: "x", Source: FromTemplate, Kind: KindText}},
		Images: []transcript.Image{{Name: "Layout", Path: got.Images[0].Path}},
	})
	wantEqual(t, read(t, got.Images[0].Path), read(t, picture))
	wantEqual(t, len(files(t, l)), 2)
	wantEqual(t, draft.Images[0].Path+draft.Fields[0].Label, picture)

	must(t, os.Rename(l.paths.Uploads, l.paths.Uploads+"-moved"))
	must(t, os.Symlink(l.paths.Uploads+"-moved", l.paths.Uploads))
	wantRule(t, second(l.SaveTemplate(got)), PartImage, 0, "symbolic link")
}

func TestRevisionsOfATemplate(t *testing.T) {
	l := install(t)
	stopClock(l)
	mine := saved(t, l, Template{Name: "a", Body: "a"})
	must(t, l.MarkSent(mine.ID))
	theirs := mine
	theirs.Name = "Renamed"
	theirs = saved(t, l, theirs)
	if theirs.ID != "a" || theirs.UsedCount != 1 || theirs.LastUsedAt == nil || theirs.UpdatedAt <= mine.UpdatedAt || theirs.CreatedAt != mine.UpdatedAt {
		t.Errorf("%+v became %+v", mine, theirs)
	}
	wantIs(t, second(l.SaveTemplate(mine)), ErrConflict)
	wantIs(t, l.DeleteTemplate(mine), ErrConflict)

	mine, err := l.OverwriteTemplate(mine)
	must(t, err)
	wantEqual(t, found(t, l, "a").Name, "a")
	must(t, l.DeleteTemplate(mine))
	for _, err := range []error{second(l.SaveTemplate(mine)), l.DeleteTemplate(mine), l.MarkSent("a"), second(l.DuplicateTemplate("a"))} {
		wantIs(t, err, ErrGone)
	}
	must(t, second(l.OverwriteTemplate(mine)))
	wantEqual(t, listIDs(load(t, l).Templates), "a")
}

func TestDuplicateFitsTheNameAndStartsUnused(t *testing.T) {
	l := install(t)
	original := saved(t, l, Template{Name: strings.Repeat("é", MaxName), Body: "a"})
	must(t, l.MarkSent(original.ID))
	got, err := l.DuplicateTemplate(original.ID)
	must(t, err)
	if got.Name != strings.Repeat("é", MaxName-7)+" (copy)" || got.ID != "copy" || got.UsedCount != 0 || got.LastUsedAt != nil {
		t.Errorf("got %+v", got)
	}
}

func TestUnresolvedLibraryFields(t *testing.T) {
	l := install(t, "templates-v2")
	old := saved(t, l, found(t, l, "smoke-test"))
	wantIs(t, second(l.DuplicateTemplate(old.ID)), ErrNoVariable)
	rekinded := old.clone()
	rekinded.Fields[0].Kind = KindSecret
	wantIs(t, second(l.SaveTemplate(rekinded)), ErrNoVariable)

	write(t, l.paths.Variables, "{")
	wantRule(t, second(l.SaveTemplate(old)), PartField, 0, "template-variables.json is damaged")
	old.Fields = nil
	saved(t, l, old)
}

func TestManyTemplatesInOneWriteStopAtTheLimit(t *testing.T) {
	l := install(t)
	batch := slices.Repeat([]Template{{Name: "a", Body: "a"}}, MaxTemplates+2)
	batch[0].Body = ""
	results, err := l.SaveTemplates(batch)
	must(t, err)
	wantRule(t, results[0].Err, PartBody, 0, "blank")
	wantIs(t, results[MaxTemplates+1].Err, ErrFull)
	wantEqual(t, len(load(t, l).Templates), MaxTemplates)
	saved(t, l, results[1].Record)
}

func TestDamageIsKeptAtTheFirstAcceptedWrite(t *testing.T) {
	l := install(t, "templates-v1")
	stopClock(l)
	kept := l.paths.Templates + ".corrupt-20260102-030405"
	edit(t, l.paths.Templates, `"review-a-change"`, `"Bad id"`)
	damaged := read(t, l.paths.Templates)
	wantNotice(t, load(t, l), Damaged, ".corrupt-")
	wantIs(t, l.MarkSent("gone"), ErrGone)
	wantEqual(t, len(files(t, l)), 1)

	must(t, l.MarkSent("stand-up"))
	wantEqual(t, read(t, kept), damaged)
	wantPrivate(t, kept)
	if s := load(t, l); listIDs(s.Templates) != "stand-up" || len(s.Notices) > 0 {
		t.Errorf("got %+v", s)
	}

	write(t, l.paths.Templates, "{")
	saved(t, l, Template{Name: "a", Body: "a"})
	wantEqual(t, []string{read(t, kept), read(t, kept+"-1")}, []string{damaged, "{"})
}

func TestWhatAnEditorAsks(t *testing.T) {
	l := install(t, "templates-v3", "variables-v4")
	s := load(t, l)
	review := found(t, l, "review-a-change")
	wantEqual(t, s.Draft(review).Text, "Review {{pr}} with a focus on correctness.\n{{notes}}\nLeave {{unknown}} as it is.")
	wantEqual(t, s.Draft(s.Templates[0]).Body(), "Deploy main to staging.example.test.\nToken: [secret: deploy_token]\nOne-time code: [secret: otp]\nMatch this layout:")
	review.Body += "{{{b}}} {{ c }} {{D}} {{unknown}}"
	wantEqual(t, review.Undeclared(), []string{"unknown", "b"})
	wantEqual(t, []Field{s.Declare("b"), s.Declare("db_password")}, []Field{
		{Name: "b", Label: "b", Required: true, Source: FromTemplate, Kind: KindText},
		{Name: "db_password", Label: "db_password", Source: FromLibrary, Kind: KindSecret},
	})
	wantEqual(t, listIDs(s.UsedBy("staging_host")), "deploy-preview, smoke-test")
	wantEqual(t, listIDs(s.UsedBy("pr")), "")
	tagged := Snapshot{Templates: []Template{{Tags: []string{"c", "b"}}, {Tags: []string{"a", "c"}}}}
	wantEqual(t, tagged.Tags(), []TagCount{{"c", 2}, {"a", 1}, {"b", 1}})
}
