package jq

import (
	"bytes"
	"context"
	"errors"

	"github.com/apishelf/apishelf/internal/json/rawjson"
)

// A Layout says how the values of an input are laid out.
type Layout int

const (
	// Document is one value.
	Document Layout = iota
	// Lines is JSONL. Its records together act as an array, and a broken line is left out.
	Lines
	// Sequence is values in a row, however they are spaced, as jq writes them. They act as an array too.
	Sequence
)

// ErrSequence is the error for a [Document] that turns out to be a [Sequence]. Any outputs before it are void.
var ErrSequence = errors.New("the input holds several values")

// LayoutOf tells the layout from the beginning of an input. It returns the usual one where that shows nothing else:
// many database exports are JSONL in a .json file, and the reverse happens too.
func LayoutOf(head []byte, usual Layout) Layout {
	head = bytes.TrimSpace(head)
	first, _, hasLines := bytes.Cut(head, []byte{'\n'})
	first = bytes.TrimSpace(first)
	values, spansLines := wholeValues(head)
	switch {
	case values > 1 && (spansLines || !hasLines):
		return Sequence
	case spansLines:
		return Document
	case hasLines && rawjson.ScanData(first, 0, 0, nil) == len(first):
		return Lines
	case hasLines && (first[0] == '[' || string(first) == "{"):
		return Document
	}
	return usual
}

// wholeValues counts the values that text begins with, and reports whether one of them has a line break in it.
func wholeValues(text []byte) (count int, spansLines bool) {
	for i := 0; i < len(text); count++ {
		end := rawjson.ScanData(text, i, 0, nil)
		if end < 0 || !endsCleanly(text[i:], end-i) {
			break
		}
		spansLines = spansLines || bytes.IndexByte(text[i:end], '\n') >= 0
		i = rawjson.SkipSpace(text, end)
	}
	return count, spansLines
}

// endsCleanly reports whether another value may follow the one that ends at b[end]. So 2024-12 is not two numbers.
func endsCleanly(b []byte, end int) bool {
	return end == len(b) || bytes.ContainsAny(b[end-1:end+1], "{}[]\" \t\r\n")
}

// verifyDocument returns [ErrSequence] if the reading of a document ended within its first value, and more follow.
// Only reading to the end of that value can tell.
func verifyDocument(in Input, outcome error) error {
	if in.Layout != Document || in.Reopen == nil || errors.Is(outcome, ErrSequence) || errors.Is(outcome, ErrTooLarge) {
		return outcome
	}
	r := newReader(context.Background(), in.Reopen())
	if err := r.document(r.skip); errors.Is(err, ErrSequence) {
		return err
	}
	return outcome
}
