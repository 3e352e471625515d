package job

import "strings"

const alphanumerics = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

// ShellWords spells words so that a POSIX shell reads them back unchanged.
func ShellWords(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if word == "" || word[0] == '=' || strings.Trim(word, alphanumerics+"_-.,:/=%+@") != "" {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		quoted[i] = word
	}
	return strings.Join(quoted, " ")
}
