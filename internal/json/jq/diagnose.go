package jq

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/rawjson"
)

const (
	truncated    = "the text ends before the value is complete"
	trailingText = "more text follows the value"
)

func tooDeep() string {
	return fmt.Sprintf("it is nested deeper than the limit of %d", rawjson.MaxDepth)
}

// diagnose says why b is not one value, from the end that a scan of it returned.
func diagnose(b []byte, end int) string {
	if end >= 0 {
		return trailingText
	}
	fault := b[min(^end, len(b)):]
	sound, _ := rawjson.QuoteNonFinite(b[:len(b)-len(fault)])
	_, err := jsontext.NewDecoder(io.MultiReader(bytes.NewReader(sound), bytes.NewReader(fault)), rawjson.Lenient()).ReadValue()
	bad, _ := errors.AsType[*jsontext.SyntacticError](err)
	r, size := utf8.DecodeRune(fault)
	switch {
	case r == utf8.RuneError && size == 1 && utf8.FullRune(fault):
		return fmt.Sprintf("byte 0x%X is not UTF-8; save the file as UTF-8", fault[0])
	case (r == '[' || r == '{') && (bad == nil || bad.ByteOffset > int64(len(sound))):
		return tooDeep()
	case bad == nil || errors.Is(err, io.ErrUnexpectedEOF):
		return truncated
	}
	return bad.Err.Error()
}
