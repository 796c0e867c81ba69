package prose

import "strings"

// UnixLines returns text with "\n" line ends.
func UnixLines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// Dedent removes the indentation that all lines share. Blank lines do not count.
func Dedent(text string) string {
	shared := len(text)
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) != "" {
			shared = min(shared, Indent(line))
		}
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(line[min(shared, Indent(line)):])
	}
	return out.String()
}
