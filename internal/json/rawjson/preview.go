package rawjson

import (
	"bytes"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/text/lazy"
)

const (
	// minPreview is room for the shortest form of any value: its brackets and a note of what was left out.
	minPreview = 56
	// previewDepth is how far a preview descends into what does not fit. Each level reads its value once.
	previewDepth = 24
	// previewItems is how many items of an array are worth shortening in order to show them all.
	previewItems = 3
)

// Preview returns a compact value, as from [Compact], in at most budget bytes, and whether it had to cut anything.
// A note with the true count stands wherever it did:
//
//	[1,2,"… 998 more items (1000 in all)"]
//	{"a":1,"…":"40 more keys (41 in all)"}
//	"The beginn… (5000 characters in all)"
//
// A budget under 56 counts as 56.
func Preview(value jsontext.Value, budget int) (preview jsontext.Value, cut bool) {
	if len(value) > max(budget, minPreview) {
		value = EscapeNotes(value)
	}
	return PreviewAgain(value, budget)
}

// EscapeNotes spells the strings of v that read like a note of [EndPreview] with an escape, which no note has.
func EscapeNotes(v jsontext.Value) jsontext.Value {
	if !bytes.Contains(v, []byte(noteEnding)) {
		return v
	}
	return likeNote().ReplaceAll(v, []byte(`${1}\u0029"`))
}

// PreviewAgain is [Preview] for a value that has been cut before. It adds the counts of its notes to its own.
// All other text of the value must have been through [EscapeNotes].
func PreviewAgain(value jsontext.Value, budget int) (preview jsontext.Value, cut bool) {
	budget = max(budget, minPreview)
	if len(value) <= budget {
		return value, false
	}
	return appendPreview(nil, value, budget, 0), true
}

func appendPreview(dst, v []byte, budget, depth int) []byte {
	switch {
	case len(v) <= budget:
		return append(dst, v...)
	case v[0] == '{' || v[0] == '[':
		return appendContainer(dst, v, budget, depth)
	case v[0] != '"':
		v = Quote(nil, string(v)) // a number with very many digits
	}
	note := stringNote(v)
	room := budget - len(note) - 1
	end := 1
	for {
		size := codePointSize(v[end:])
		room -= size
		if room < 0 {
			return append(append(dst, v[:end]...), note...)
		}
		end += size
	}
}

// stringNote is the ending of a shortened form of the JSON string s.
func stringNote(s []byte) string {
	return fmt.Sprintf(`… (%d characters in all)"`, utf8.RuneCount(Unquote(s)))
}

// codePointSize is like characterSize but keeps the two escapes of a surrogate pair together.
func codePointSize(b []byte) int {
	size := characterSize(b)
	if size == 6 && b[2]|0x20 == 'd' && bytes.ContainsAny(b[3:4], "89abAB") && bytes.HasPrefix(b[6:], []byte(`\u`)) {
		return 12
	}
	return size
}

type previewChild struct {
	name, value []byte
}

// appendContainer shows the first children of v. An object would rather show many keys with shortened values,
// and an array a few items in full.
func appendContainer(dst, v []byte, budget, depth int) []byte {
	room := budget - minPreview
	least := minPreview
	if v[0] == '[' {
		least = max(least, room/previewItems-1)
	}
	var shown []previewChild
	total := 0
	spare := room
	for name, value := range Children(v) {
		if more := notedMore(value); more > 0 {
			total += more
			continue
		}
		total++
		if spare < 0 || depth == previewDepth {
			continue
		}
		label := len(name) + len(":,")
		spare -= label + min(len(value), least)
		if spare >= 0 {
			shown = append(shown, previewChild{name, value})
			room -= label
		}
	}
	share := fairShare(shown, room)
	dst = append(dst, v[0])
	for _, child := range shown {
		dst = Separate(dst)
		if child.name != nil {
			dst = append(append(dst, child.name...), ':')
		}
		dst = appendPreview(dst, child.value, share, depth+1)
	}
	return EndPreview(dst, v[0], len(shown), total)
}

const (
	itemsNote  = `"… %d more items (%d in all)"`
	keysNote   = `"%d more keys (%d in all)"`
	noteEnding = ` in all)"`
)

var likeNote = lazy.Regexp(`( more (?:items|keys) \(\d+ in all)\)"`)

// EndPreview ends the array or object that began with open, with a note if not all of its children are shown.
func EndPreview(dst []byte, open byte, shown, total int) []byte {
	note := itemsNote
	closer := byte(']')
	if open == '{' {
		note = `"…":` + keysNote
		closer = '}'
	}
	if shown < total {
		dst = fmt.Appendf(Separate(dst), note, total-shown, total)
	}
	return append(dst, closer)
}

// notedMore returns how many children a note of [EndPreview] stands for, or 0 if v is none.
func notedMore(v []byte) int {
	if !bytes.HasSuffix(v, []byte(noteEnding)) {
		return 0
	}
	for _, note := range [...]string{itemsNote, keysNote} {
		var more, total int
		if _, err := fmt.Sscanf(string(v), note, &more, &total); err == nil && fmt.Sprintf(note, more, total) == string(v) {
			return more
		}
	}
	return 0
}

// fairShare returns the greatest width to which the children can all be held so that together they fit in room.
func fairShare(children []previewChild, room int) int {
	widths := make([]int, len(children))
	for i, child := range children {
		widths[i] = len(child.value)
	}
	slices.Sort(widths)
	share := room
	for i, w := range widths {
		share = room / (len(widths) - i)
		if w > share {
			break
		}
		room -= w
	}
	return share
}

// ClipStrings returns v, which must be valid, with each string value of more than limit characters cut
// to that length and marked as in [Preview], and whether there was one. It leaves the notes of [EndPreview] whole.
func ClipStrings(v jsontext.Value, limit int) (clipped jsontext.Value, cut bool) {
	copied := 0
	for end := 0; ; {
		gap := bytes.IndexByte(v[end:], '"')
		if gap < 0 {
			break
		}
		start := end + gap
		end = ScanString(v, start)
		if end-start-len(`""`) <= limit || At(v, SkipSpace(v, end)) == ':' || notedMore(v[start:end]) > 0 {
			continue
		}
		keep := start + 1
		for n := 0; n < limit && keep < end-1; n++ {
			keep += codePointSize(v[keep:])
		}
		if keep < end-1 {
			clipped = append(append(clipped, v[copied:keep]...), stringNote(v[start:end])...)
			copied = end
		}
	}
	if copied == 0 {
		return v, false
	}
	return append(clipped, v[copied:]...), true
}
