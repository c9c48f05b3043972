package importer

import (
	"strings"
	"testing"
)

func TestDotenvValues(t *testing.T) {
	for line, want := range map[string]string{
		"A=plain":                    "plain",
		"  export A = two words  ":   "two words",
		"A=x # why":                  "x",
		"A= # none":                  "",
		"A=#fff#0":                   "#fff#0",
		"A=pa$$w${ORD}$X=":           "pa$$w${ORD}$X=",
		`A="a # b $X \$Y \"q\"" # c`: `a # b $X $Y "q"`,
		`A="one\ntwo\d\\"`:           "one\ntwo\\d\\",
		`A='one\n"two"'`:             `one\n"two"`,
		`A="C:\new\temp\"`:           `C:\new\temp\`,
		"A=\"one\n# two\nB=3\"":      "one\n# two\nB=3",
		"A=it's":                     "it's",
	} {
		got, err := parseDotenv("# first\n\n" + line + "\nLAST=1")
		if err != nil || len(got) != 2 || got[0] != (setting{3, "A", want}) || got[1].line != 4+strings.Count(line, "\n") {
			t.Errorf("%q: got %+v, %v", line, got, err)
		}
	}
}

func TestDotenvErrorsGiveTheLineAndNotItsText(t *testing.T) {
	for _, line := range []string{"hunter2", "B: hunter2", `B="hunter2`, `B='hunter2'hunter2`, "=hunter2"} {
		_, err := parseDotenv("A=1\n" + line + "\nC=3")
		if err == nil || !strings.Contains(err.Error(), "line 2") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: %v", line, err)
		}
	}
}
