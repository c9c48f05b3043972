package redact

import "strings"

// passwordFlags lists the flags with which a command takes a password, if it is such a command.
// One that ends in + has its value joined to it, and one that ends in : takes user:password.
func passwordFlags(command, previous string) (flags string, isCommand bool) {
	switch command {
	case "login":
		return "-p", isAmong("docker podman az oc cf registry skopeo buildah", previous)
	case "ssh", "scp", "rsync", "mkdir", "run":
		return "", previous != "-u" && previous != "-h"
	case "mysql", "mysqldump", "mysqladmin", "mysqlimport", "mysqlcheck", "mysqlsh", "mariadb", "mariadb-dump", "7z":
		return "-p+", true
	case "sshpass", "mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport", "cqlsh":
		return "-p -p+", true
	case "sqlcmd", "bcp", "zip", "unzip", "mosquitto_pub", "mosquitto_sub", "ipmitool":
		return "-P", true
	case "redis-cli", "valkey-cli":
		return "-a", true
	case "ldapsearch", "ldapadd", "ldapmodify":
		return "-w", true
	case "curl", "http", "xh", "smbclient", "lftp":
		return "-u: -U: --user: --proxy-user: -a: --auth:", true
	}
	return "", false
}

func passesPassword(flags, field, rest string) bool {
	if len(field) < 2 {
		return false
	}
	flag, joined := field[:2], field[2:]
	if flag == "--" {
		flag, joined, _ = strings.Cut(field, "=")
	}
	v := readValue(joined[:min(len(joined), reach)] + rest)
	switch {
	case isAmong(flags, flag+":"):
		user, password, _ := strings.Cut(strings.Replace(v.text, "%", ":", 1), ":")
		return isLiteral(password) || password == "secret" || len(user) >= minRandom && maybeKey.accepts(settingValue{text: user})
	case joined != "":
		return isAmong(flags, flag+"+") && !isStandIn(v.text) && !isAmong("password PASSWORD", v.text)
	}
	return isAmong(flags, flag) && isLiteral(v.text) && v.text[0] != '-'
}

// pipesPassword reads what follows echo.
func pipesPassword(line string) bool {
	said, command, _ := strings.Cut(line, "|")
	return (strings.Contains(command, "sudo -S") || containsOne(command, "--password-stdin chpasswd")) &&
		isLiteral(readValue(strings.TrimPrefix(said, " -n")).text)
}
