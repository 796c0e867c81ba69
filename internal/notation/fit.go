package notation

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/apishelf/apishelf/internal/schema"
)

// A view is an answer as a tree, ready to be written in either form.
type view interface {
	write(w *writer)
	footnote() *footer
}

// fit writes the fullest view that stays within both its style's allowance and the caller's budget.
func fit[V view](opts Options, leastAllowance int, build func(*builder) V) string {
	styles := styles(opts)
	leanest := sync.OnceValue(func() int {
		_, text := render(opts, styles[slices.IndexFunc(styles, style.isLeanest)], all, build)
		return tokens(text)
	})
	for _, s := range styles {
		allowance := max(s.allowance, leastAllowance)
		if s.response.typesOnly && allowance < all {
			allowance = max(allowance, leanest()+roomAboveLeanest)
		}
		room := allowance * longestToken
		if opts.Budget > 0 {
			room = min(room, int(opts.Budget))
		}
		if v, text := render(opts, s, room, build); text != "" && tokens(text) <= allowance {
			if answer := Write(opts.Output, v, func() string { return text }); opts.Budget.Fits(answer) {
				return answer
			}
		}
	}
	v, text := render(opts, styles[len(styles)-1], all, build)
	return Write(opts.Output, v, func() string { return text })
}

// render returns a view and its text, which is empty if it outgrows room characters.
func render[V view](opts Options, s style, room int, build func(*builder) V) (V, string) {
	b := &builder{style: s, room: room, opened: map[*schema.Schema]string{}}
	v := build(b)
	if b.room < 0 {
		return v, ""
	}
	*v.footnote() = b.footer(opts)
	var w writer
	v.write(&w)
	return v, strings.TrimSuffix(w.String(), "\n")
}

// longestToken is more characters than the tokens of any real text have on average.
const longestToken = 6

// tokens estimates what a model pays for text. Lists of names cost far more per byte than prose, so
// it counts words, numbers and runs of punctuation as tokenisers split them.
func tokens(text string) int {
	const letter, digit, space, mark = 9, 3, 16, 4 // the bytes that one token holds, by kind
	count, kind, run := 0, 0, 0
	for i, r := range text {
		next := mark
		switch {
		case r >= utf8.RuneSelf:
			count, kind = count+1, 0
			continue
		case r >= 'a' && r <= 'z':
			next = letter
		case r >= 'A' && r <= 'Z':
			if next = letter; kind == letter && text[i-1] >= 'a' {
				kind = 0
			}
		case r >= '0' && r <= '9':
			next = digit
		case r == '\n':
			kind = 0
		case r == ' ':
			next = space
		}
		// A lone space, underscore or slash joins the word that follows it.
		if next != kind && strings.ContainsRune(" _/-.", r) && i+1 < len(text) && text[i+1] > '9' {
			kind = 0
			continue
		}
		if run++; next != kind || run >= next {
			count, kind, run = count+1, next, 0
		}
	}
	return count
}

// A fold is a kind of thing that an answer leaves out. A later one matters more to the reader.
type fold int

const (
	foldedDescriptions fold = iota
	foldedErrors
	foldedResponseFields
	foldedValues
	foldedRequestFields
	foldedFields
	foldedMembers
	foldKinds
)

func (f fold) String() string {
	return [foldKinds]string{
		"descriptions", "error responses", "nested response fields", "enum values",
		"nested request fields", "nested fields", "the ends of long lists",
	}[f]
}

// A footer says what an answer leaves out, and how to get it.
type footer struct {
	Folded []string `json:"folded,omitempty"`
	Hint   string   `json:"hint,omitempty"`
}

func (f *footer) footnote() *footer { return f }

func (f *footer) write(w *writer) {
	if len(f.Folded) > 0 {
		w.line(0, "# folded: ", strings.Join(f.Folded, ", "), "; ", f.Hint)
	}
}

func (b *builder) footer(opts Options) footer {
	var f footer
	for kind, part := range b.folds {
		if part != "" {
			f.Folded, f.Hint = append(f.Folded, fold(kind).String()), fmt.Sprintf("open one with part, such as %q", part)
		}
	}
	if f.Hint != "" && b.foldedNamed && opts.SchemaTool != "" {
		f.Hint += ", or a $ref with " + opts.SchemaTool
	}
	if f.Hint != "" && opts.Depth != nil && b.sentences {
		f.Hint += fmt.Sprintf("; that resolve_depth in full is over --max-result-chars (%d)", opts.Budget)
	}
	return f
}
