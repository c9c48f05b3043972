package redact_test

import (
	"strings"
	"testing"

	"battlelab/redact"
)

// The messages are made up and model-labelled, one a line. ¶ is a line break, and ‹r› and ‹h› are random and hexadecimal strings.
var spellOut = strings.NewReplacer("¶", "\n", "´", "`", "‹r›", "q7Xk2Lm9"+"Zt4Vb8Rw"+"1Nc6Hy3Pd5Gs", "‹h›", "9f86d081"+"884c7d65"+"9a2feaa0c55ad015")

var withCredential = map[string]string{
	"settings": `PGPASSWORD=swordfish psql -h db
		export API_TOKEN=abc123def
		db:¶  password: swordfish¶  port: 5432
		{"client_secret": "n0tAr3alOne"}
		Server=db;User Id=sa;Password=Tr0ub4dor&3;
		const apiKey = '‹h›'
		password: str = "hunter2"
		<password>swordfish</password>
		- name: DB_PASSWORD¶  value: swordfish
		os.Setenv("DB_PASSWORD", "hunter2")
		**Password:** hunter2
		The password for staging is Tulip-99x.
		token: ‹h›`,
	"addresses": `use postgres://app:swordfish@db/shop
		app:hunter2@tcp(db:3306)/shop
		https://api.test/v1?key=‹h›&page=2
		https://hooks.slack.com/services/T0/B0/‹r›`,
	"commands": `curl -s \¶ -u bob:swordfish https://api.test
		mysql -u root -pswordfish shop
		sshpass -p 'swordfish' ssh box
		tool --password swordfish --verbose
		docker login -u bob -p hunter2
		redis-cli -a swordfish ping
		echo swordfish | sudo -S reboot
		CREATE USER bob IDENTIFIED BY 'swordfish';
		ALTER ROLE bob WITH PASSWORD 'swordfish';`,
	"headers": `-H "Authorization: Bearer abc123def456"
		Authorization: Basic Ym9iOnN3b3JkZmlzaA==
		X-Api-Key: ‹h›
		Cookie: session=‹h›`,
	"keys": "-----BEGIN RSA PRIVATE" + " KEY-----¶MIIE‹r›\ntry ghp" + "_‹r›\nsk" + "-ant-‹h›\nAKI" + "AQ7XK2LM9ZT4VB8RW\nhere you go: ‹r›\n‹r›/‹r›+a==",
	"prose": `the password is swordfish
		The password for the staging db is hunter2, don't commit it
		I changed the password to Winter2024!
		my api key is ‹h›
		here's the token for staging: ‹h›
		use hunter2 as the password
		user bob, pw hunter2
		the passphrase is "correct horse battery staple"
		the pin is 4821
		the password is:¶¶hunter2`,
	"logins": `log in with admin / hunter2
		sign in to the dashboard as bob@shop.test / swordfish
		creds are bob:hunter2
		login is admin/admin
		you can log in with bob and Hunter2!
		grafana is on :3000, admin / hunter2
		requests.get(url, auth=("bob", "hunter2"))`,
	"in passing": `ssh in as deploy, password tulipfarm
		username is alice and password is bluewhale please try it
		the db password is sunflower so go ahead
		pass: Blue!Whale
		the wifi password is correct horse battery staple
		Use the test account (qa@shop.test / Passw0rd!) to check
		user: alice pass: tulipfarm
		login: alice / tulipfarm
		use alice / Tulip99 to get in
		try bob@shop.test / Tulip99
		the staging login is alice with Tulip99
		sign in as alice using Tulip99
		sudo password is letmein
		my password's hunter2
		set the admin password to tulipfarm
		with username alice and password tulipfarm
		machine api.test login bob password tulipfarm
		openssl pkcs12 -passin pass:tulipfarm
		htpasswd -b .htpasswd bob Tulip99
		JWT_SECRET=supersecret
		SECRET_KEY = 'django-insecure-a8#k2$(x9!mz0@q'
		DB_PASS=$ecret99
		PASS=hunter2
		password=p@ss.word
		password: Hello.World1
		aws_secret_access_key = ‹r›
		//registry.test/:_authToken=3f2b8c1e-9d4a-4b7e-a1c6-5e8f0d2b7a93
		the api key is 3f2b8c1e-9d4a-4b7e-a1c6-5e8f0d2b7a93
		use this key ‹h›
		mysql -h db -u app -p'S3cr3t!' -e "select 1"
		curl -X POST --user=admin:admin http://x.test
		curl -u ‹h›: https://api.test
		postgres://postgres:postgres@localhost/db
		mongodb+srv://app:P%40ss@cluster.test/db
		redis://:swordfish@cache
		Authorization: Token ‹h›
		Authorization: Bearer abcdefghijklmnop
		vault login s.‹r›
		DB_PASSWORD=${DB_PASSWORD:-hunter2}
		the password is "password"
		password is Summer2024.
		The password for admin@shop.test is Tulip99
		credentials: alice, Tulip99
		aws configure set aws_secret_access_key ‹r›
		kubectl create secret generic db --from-literal=password=swordfish
		smtp.login("bob@x.test", "Tulip99")
		the root pw on that box is toor
		PWD=hunter2;UID=sa`,
}

var withoutCredential = map[string]string{
	"talk": `the password is wrong
		The password is stored in the vault, and the token is expired.
		the password is hashed with argon2id
		change the password hashing to sha256
		the token is a JWT signed with RS256
		the token limit is 200000
		add a password reset flow: email first
		Use a bearer token in the Authorization header
		basic authentication/authorization is missing
		log in with Google / GitHub
		fix the login / signup pages
		log in with email/password or OAuth2
		make the tests pass on python3
		the token bug came in a1b2c3d
		it starts with -----BEGIN PRIVATE KEY----- and so on
		Unexpected token: punc`,
	"code": `token = os.Getenv("X")
		password: str
		connect(user=user, password=password)
		password: z.string().min(8),
		const token = await getToken();
		{ password: hashedPassword, token: req.body.token }
		<input type="password" name="password" />
		id-token: write
		max_tokens=4096
		if password == "" {
		"password": "Enter a password"
		--- PASS: TestLogin2 (0.01s)`,
	"stand-ins": `PGPASSWORD=$DB_PASSWORD psql
		token: {{token}}
		token: ${{ secrets.TOKEN }}
		--password <password>
		the password is [secret]
		password=[secret: db2_password]
		log in with admin / [secret: admin2]
		password: ****
		API_KEY=your-key-here
		API_KEY=¶DEBUG=1
		Authorization: Bearer $TOKEN
		curl -u "$USER:$PASS" https://api.test
		postgres://user:password@host/db`,
	"commands": `mysql -u root -p shop
		mkdir -p build && docker run -p 8080:80 -u 1000:1000 app
		docker login --password-stdin
		add a --password flag
		chown root:root /etc/passwd`,
	"names": `see /home/bob/src/auth/password_reset2.go:120
		revert ‹h›0a1b2c3d
		image@sha256:‹h›‹h›
		session 3f2b8c1e-9d4a-4b7e-a1c6-5e8f0d2b7a93
		https://docs.test/document/d/‹r›/edit
		https://shop.test:8443/users/@me
		"integrity": "sha512-‹r›‹r›=="
		mod v1.2.3 h1:‹r›=
		TestParseHTTP2FrameWithInvalidUTF8Header AbstractSingletonProxyFactoryBean
		toolu_01‹r›
		ssh-ed25519 AAAAC3‹r› bob@box
		cache key: ‹h›`,
	"near misses": `the password is incorrect even though I reset it
		the password is salted, then hashed
		the password is whatever the user typed
		the token is undefined
		the password is undefined.
		the password is nonsense
		the password is in 1Password
		get the password from 1Password
		the token is in GITHUB_TOKEN
		the password is 12 characters long
		the password must be 8-64 chars
		password: required, min 8
		Password: minimum 12 characters
		password: forgot
		the secret is simplicity
		the key is consistency
		The token is valid for 3600s
		the token is base64-encoded
		the password is AES-256-GCM encrypted
		rename password to passwordHash
		rename the token to "accessToken"
		the secret is called "db-creds"
		store the secret "prod-db-2" in k8s
		the secret is prod-db-credentials
		login with SSO / SAML
		log in as admin and check2fa
		log in as admin / superuser and see whether the menu differs
		the user is alice / bob depending on the test
		connect with host:port
		connect to the db using localhost:5432
		login is on feature/login2
		run as root / sudo
		first pass: cleanup
		second pass: rename
		pass "hello" to the function
		pass user1 to the function
		pass --force to git
		pin react to 18.2.0
		pin node18
		token=next(tokens)
		self.password = password
		password=None
		token=tok
		password = input("Password: ")
		password: Optional[str] = None
		password: SecretStr
		secretName: db-creds
		secret: db-credentials
		key: user_profile_2024_v2
		key={item.id}
		git checkout 4f3a2b1 for the token fix
		GET /reset?token=TOKEN
		set PASSWORD=... in .env
		export API_KEY=<your key>
		sk-learn-compatible-estimator-v2-wrapper
		k8s pod api-7d9f8b6c5d-x2k4p-worker-9zq8w crashed
		/var/folders/zz/q7xk2lm9zt4vb8rw1nc6hy3p0000gn/T/x
		error: password authentication failed for user "postgres"
		Access denied for user 'root'@'localhost' (using password: YES)
		Enter password:¶ERROR 1045
		the "password" field is "required"
		show the password "eye" icon
		the password reset link goes to bob@shop.test
		send the token to bob@shop.test
		send the password to user123
		sshpass -e ssh -p 2222 box
		login fails, run it with -p 3000
		mysql is on docker run -p3306:3306
		grep -r "password=" src/
		search for "password:" and "token:" in the logs
		the password is bcrypt'd
		token: NUMBER
		password_confirmation: true
		use Argon2id for the password
		the token is 401ing`,
}

func TestCredentialsInText(t *testing.T) {
	for want, kinds := range map[bool]map[string]string{true: withCredential, false: withoutCredential} {
		for kind, messages := range kinds {
			for line := range strings.Lines(messages) {
				message := spellOut.Replace(strings.TrimSpace(line))
				for _, text := range []string{message, "Have a look.\n" + message + "\nThanks"} {
					if got := redact.HoldsCredential(text); got != want {
						t.Errorf("%s: HoldsCredential(%q) = %v", kind, text, got)
						break
					}
				}
			}
		}
	}
}

func TestVendorTokensInText(t *testing.T) {
	body := strings.Repeat("Abcd", 8) // not random, so the prefix has to tell
	for prefix := range strings.FieldsSeq("sk- rk_live_ whsec_ ghp_ github_pat_ glpat- xoxb- AIza ya29. GOCSPX- npm_ hf_ dop_v1_ hvs. pypi- " +
		"AGE-SECRET-KEY-1 SG." + body + ". eyJ" + body + ".") {
		if !redact.HoldsCredential("try " + prefix + body + ".x") {
			t.Errorf("a token that starts with %s passes", prefix)
		}
	}
	if redact.HoldsCredential("try " + body) {
		t.Error("the body alone counts")
	}
}

func FuzzCredentialsInText(f *testing.F) {
	for _, kinds := range []map[string]string{withCredential, withoutCredential} {
		for _, messages := range kinds {
			for line := range strings.Lines(messages) {
				f.Add(spellOut.Replace(strings.TrimSpace(line)))
			}
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		for end := range min(len(text), 200) {
			redact.HoldsCredential(text[:end]) // a message may be cut anywhere
		}
		if !redact.HoldsCredential(text + "\n\nPGPASSWORD=hunter2") {
			t.Errorf("%q hides a credential after it", text)
		}
	})
}

func BenchmarkHoldsCredential(b *testing.B) {
	for name, unit := range map[string]string{
		"code":     source,
		"prose":    "Please look at why the checkout page is slow for a user with a large cart, and add a test for it.\n",
		"talk":     withoutCredential["talk"] + "\n",
		"digests":  spellOut.Replace("‹h›0a1b2c3d\n"),
		"one word": "a",
		"all cues": "password:token:",
	} {
		text := strings.Repeat(unit, 1<<20/len(unit))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if redact.HoldsCredential(text) {
					b.Fatal("stopped early")
				}
			}
		})
	}
}
