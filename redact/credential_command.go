package redact

import "strings"

// passwordFlags lists the flags with which a command takes a password, if it is such a command.
// One that ends in + has its value joined to it, and one that ends in : takes user:password.
func passwordFlags(command string) string {
	switch command {
	case "mysql", "mysqldump", "mysqladmin", "mysqlimport", "mysqlcheck", "mysqlsh", "mariadb", "mariadb-dump", "7z":
		return "-p+"
	case "sshpass", "mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport", "login", "cqlsh":
		return "-p -p+"
	case "sqlcmd", "bcp", "zip", "unzip", "mosquitto_pub", "mosquitto_sub", "ipmitool":
		return "-P"
	case "redis-cli", "valkey-cli":
		return "-a"
	case "ldapsearch", "ldapadd", "ldapmodify":
		return "-w"
	case "curl", "http", "xh", "smbclient", "lftp":
		return "-u: -U: --user: --proxy-user: -a: --auth:"
	}
	return ""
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
		_, password, _ := strings.Cut(strings.Replace(v.text, "%", ":", 1), ":")
		return isLiteral(password) || password == "secret"
	case joined != "":
		return isAmong(flags, flag+"+") && !isStandIn(v.text) && !isAmong("password PASSWORD", v.text)
	case isAmong(flags, flag) && isLiteral(v.text) && v.text[0] != '-':
		return flags[:2] != "-p" || !strings.Contains(v.text, ":") || tally(v.text, isLetter) > 0 // which ports have not
	}
	return false
}

// pipesPassword reads what follows echo.
func pipesPassword(line string) bool {
	said, command, _ := strings.Cut(line, "|")
	return (strings.Contains(command, "sudo -S") || containsOne(command, "--password-stdin chpasswd")) &&
		isLiteral(readValue(strings.TrimPrefix(said, " -n")).text)
}
