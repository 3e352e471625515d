// Package shell spells commands for a POSIX shell.
package shell

import "strings"

const safeBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.,:/=%+@"

// Words spells words so that a shell reads them back unchanged.
func Words(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if word == "" || word[0] == '=' || strings.Trim(word, safeBytes) != "" {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		quoted[i] = word
	}
	return strings.Join(quoted, " ")
}
