package redact

import (
	"strings"
	"testing"
)

func TestAToldValueIsMaskedWhereItStandsBare(t *testing.T) {
	for text, value := range map[string]string{
		"log in with admin / hunter2 and check the cart":       "hunter2",
		"The password for staging is Tulip99!x.":               "Tulip99!x",
		"run PGPASSWORD=swordfish psql shop":                   "swordfish",
		"DB_PASSWORD=P@ss:w0rd9\nPORT=5432":                    "P@ss:w0rd9",
		"use postgres://shop:s3cr3tpw@db.internal:5432/shop":   "s3cr3tpw",
		"mysql -u shop -pOpenSesame7 shop":                     "OpenSesame7",
		"curl -u alice:Wonder1and https://shop.test/cart":      "Wonder1and",
		"sshpass -p 'correct horse battery' ssh staging":       "correct horse battery",
		`{"user":"shop","password":"Zebra42x"}`:                "Zebra42x",
		"echo Zebra42x | sudo -S make install":                 "Zebra42x",
		"the password is:\n\nZebra42x\n\nthen check the cart":  "Zebra42x",
		"password=Alpha11x then token: Bravo22yyyy":            "Bravo22yyyy",
		"the password is Alpha11x and before it was Bravo22yy": "Alpha11x",
		strings.Repeat("and so on ", 40) + "password=Zebra42x": "Zebra42x",
	} {
		var told Told
		if told.Learn(text); !HoldsCredential(text) {
			t.Errorf("%q passes", text)
		}
		const rest = "The password of admin and alice for the shop on staging works with psql, mysql and sudo on port 5432; check the cart."
		if got := told.Mask("I tried `" + value + "`. " + rest); got != "I tried `[secret]`. "+rest {
			t.Errorf("after %q (%q): %q", text, told.values, got)
		}
	}
}

func TestCommonAndLongerWordsAreNotMasked(t *testing.T) {
	var told Told
	told.Learn("PGPASSWORD=postgres psql\nPGPASSWORD=sword psql\nbuild v2beta7 first")
	if got := told.Mask("postgres, swordfish, v2beta7, sword"); got != "postgres, swordfish, v2beta7, [secret]" {
		t.Error(got)
	}
}

func FuzzTold(f *testing.F) {
	f.Add("log in with admin / hunter2\nmysql -pOpenSesame7 'a://b:c9c9@d' password=“x y z 1”")
	f.Fuzz(func(t *testing.T, text string) {
		var told Told
		if told.Learn(text); told.Mask(text) != text && !HoldsCredential(text) {
			t.Errorf("learnt %q from a text with no credential", told.values)
		}
	})
}
