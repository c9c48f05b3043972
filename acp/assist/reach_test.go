package assist

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// TestOnlyAskReachesAModel follows each way out back to the one function that masks what is sent.
func TestOnlyAskReachesAModel(t *testing.T) {
	onlyIn := map[string][]string{
		`import "net/http"`:   {"acp/assist/endpoint.go"},
		`import "crypto/tls"`: {},
		`import "net"`:        {"acp/control"},
		".Consult":            {"acp/assist.send", "acp/session.Consult"},
		"assist.client":       {"acp/assist.exchange"},
		"assist.exchange":     {"acp/assist.post"},
		"assist.post":         {"acp/assist.send"},
		"assist.send":         {"acp/assist.askOf"},
	}
	seen := map[string]bool{}
	uses := func(what, where string) {
		allowed, guarded := onlyIn[what]
		if seen[what] = true; guarded && !slices.ContainsFunc(allowed, func(place string) bool { return strings.HasPrefix(where, place) }) {
			t.Errorf("%s uses %s, which only %v may", where, what, allowed)
		}
	}
	t.Chdir("../..")
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || strings.HasPrefix(path, "acp/acptest/") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			uses("import "+spec.Path.Value, path)
		}
		for _, declaration := range file.Decls {
			function, ok := declaration.(*ast.FuncDecl)
			if !ok {
				continue
			}
			for node := range ast.Preorder(function.Body) {
				if name, ok := node.(*ast.Ident); ok {
					where := filepath.Dir(path) + "." + function.Name.Name
					uses("."+name.Name, where)
					uses(file.Name.Name+"."+name.Name, where)
				}
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for what, allowed := range onlyIn {
		if len(allowed) > 0 && !seen[what] {
			t.Errorf("nothing uses %s, so this test is out of date", what)
		}
	}
}
