// Package prose makes text fit for a short answer: without markup, cut to a sentence or a length, and
// with nouns that agree with their numbers.
package prose

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Count writes a number with a noun whose plural ends in "s": "1 file", "2 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Head returns the first n characters of text.
func Head(text string, n int) string {
	if len(text) <= n {
		return text
	}
	end := 0
	for ; n > 0 && end < len(text); n-- {
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
	}
	return text[:end]
}

// HeadBytes returns the whole characters among the first n bytes of text.
func HeadBytes(text string, n int) string {
	if len(text) <= n {
		return text
	}
	for n > 0 && !utf8.RuneStart(text[n]) {
		n--
	}
	return text[:max(n, 0)]
}

// Clip returns text on one line, cut with "…" after at most limit characters.
func Clip(text string, limit int) string {
	if strings.ContainsFunc(text, isOddSpace) || strings.Contains(text, "  ") {
		text = strings.Join(strings.Fields(text), " ")
	}
	text = strings.TrimSpace(text)
	kept := Head(text, limit)
	if kept == text {
		return text
	}
	if space := strings.LastIndexByte(kept, ' '); space > len(kept)*3/4 {
		kept = kept[:space]
	}
	return kept + "…"
}

func isOddSpace(r rune) bool { return r != ' ' && unicode.IsSpace(r) }

// Sentence returns the first sentence of text, clipped to limit characters.
func Sentence(text string, limit int) string {
	text, _, _ = strings.Cut(strings.TrimSpace(text), "\n\n")
	for i, r := range text {
		switch {
		case r == '。':
			return Clip(text[:i+len("。")], limit)
		case r == '.' && i+1 < len(text) && text[i+1] <= ' ' && !endsInAbbreviation(text[:i]):
			return Clip(text[:i+1], limit)
		}
	}
	return Clip(text, limit)
}

// Summary returns the first sentence of a description, without markup and clipped to limit characters.
// It reads only the start of a long one.
func Summary(description string, limit int) string {
	const bytesPerCharacter = 6 // enough for a sentence full of links
	start := description[:min(len(description), bytesPerCharacter*limit)]
	return Sentence(Plain(strings.ToValidUTF8(start, "")), limit)
}

func endsInAbbreviation(text string) bool {
	word := text[strings.LastIndexAny(text, " (\n")+1:]
	return len(word) < 2 || word == "e.g" || word == "i.e" || word == "vs" || word == "etc"
}

// Indent returns how many spaces and tabs a line starts with.
func Indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// IsAlphanumeric reports whether r is an ASCII letter or digit.
func IsAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

// IsOneOf reports whether name is among names, in any letter case.
func IsOneOf(name string, names ...string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(name, other) })
}

// FirstFree returns the first of the names that is not taken, or else the first with a number: name_2.
func FirstFree(isTaken func(string) bool, names ...string) string {
	for _, name := range names {
		if !isTaken(name) {
			return name
		}
	}
	for n := 2; ; n++ {
		if name := names[0] + "_" + strconv.Itoa(n); !isTaken(name) {
			return name
		}
	}
}

// IsDigits reports whether text has nothing but ASCII digits, which holds for "" too.
func IsDigits(text string) bool { return strings.Trim(text, "0123456789") == "" }

// Alphanumerics returns the runs of ASCII letters and digits in text: "pet-store.v2" gives pet, store and v2.
func Alphanumerics(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !IsAlphanumeric(r) })
}

// Lines returns the lines of text that are not empty, without their line ends.
func Lines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
}
