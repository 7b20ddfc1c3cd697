// Package secretname recognizes the names of settings and environment variables that usually contain a secret.
package secretname

import "regexp"

var pattern = regexp.MustCompile(`(?i)secret|passw|passphrase|token|credential|(^|_|api)key($|_)`)

// Matches reports whether name, in snake case, suggests a secret.
func Matches(name string) bool { return pattern.MatchString(name) }
