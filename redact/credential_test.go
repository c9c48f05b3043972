package redact_test

import (
	"strings"
	"testing"

	"battlelab/redact"
)

func TestCredentialsByName(t *testing.T) {
	for want, names := range map[bool]string{
		true: "API_KEY apiKey api-key APIKEY DB_PASSWORD PGPASSWORD MYSQL_PWD SMTP_PASS GITHUB_TOKEN GH_PAT JWT_SECRET " +
			"SECRET_KEY_BASE AWS_SECRET_ACCESS_KEY VAULT_SECRET_ID TOKEN2 BASIC_AUTH",
		false: "HOST PWD OLDPWD MAX_TOKENS TOKEN_URL AUTH_ENABLED AUTHOR KEYBOARD MONKEY BYPASS PASSWORD_MIN_LENGTH " +
			"SSH_KEY_PATH PUBLIC_KEY SORT_KEY TOKENIZER _",
	} {
		for name := range strings.FieldsSeq(names) {
			if got := redact.IsCredential(name, "plain value"); got != want {
				t.Errorf("IsCredential(%q) = %v", name, got)
			}
		}
	}
}

func TestCredentialsByValue(t *testing.T) {
	filler := strings.Repeat("Ab1", 12)
	for want, values := range map[bool][]string{
		true: {
			"postgres://app:pw@db/shop", "redis://:pw@cache:6379", "amqp://app:a/b@queue", "app:pw@tcp(db:3306)/shop",
			"Server=db;Password=pw;", "https://example.test/hook?token=abc", `{"client_secret": "abc"}`,
			"https://" + strings.Repeat("0a", 16) + "@errors.example.test/1", "-----BEGIN RSA PRIVATE KEY-----",
			"ghp_" + filler, "sk-ant-" + filler, "AKIA" + strings.Repeat("A", 16), "Bearer " + filler, "eyJ" + filler + "." + filler + ".x",
		},
		false: {
			"https://example.test:8443/users/@me", "ssh://git@example.test/shop.git", "git@example.test:shop.git",
			"task-list-for-the-whole-next-quarter", "-----BEGIN CERTIFICATE-----", "basic plan", strings.Repeat("0a", 20),
		},
	} {
		for _, value := range values {
			if got := redact.IsCredential("SETTING", value); got != want {
				t.Errorf("IsCredential(%q) = %v", value, got)
			}
		}
	}
}
