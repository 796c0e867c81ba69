package data

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/rawjson"
)

// A hasher gives equal values the same 64 bits, whatever their spacing, key order, escapes or spelling of numbers.
// That lets it stand in for values that there is no memory to keep. Its secrets are random, so no file can aim at a
// collision. It is safe for concurrent use.
type hasher struct{ secrets [2]uint64 }

func newHasher() *hasher { return &hasher{[2]uint64{rand.Uint64(), rand.Uint64()}} }

func (h *hasher) sum(v jsontext.Value) uint64 {
	sum, _ := h.sumAt(v, 0)
	return sum
}

// sumAt hashes the value at b[i] in one pass, and returns where it ends.
func (h *hasher) sumAt(b []byte, i int) (sum uint64, end int) {
	sum = uint64(b[i])
	switch b[i] {
	case 'n', 't':
		return sum, i + len("null")
	case 'f':
		return sum, i + len("false")
	case '"':
		return h.sumString(b, i)
	case '[':
		for i = rawjson.SkipSpace(b, i+1); b[i] != ']'; i = rawjson.NextToken(b, i) {
			var item uint64
			item, i = h.sumAt(b, i)
			sum = h.mix(sum, item)
		}
		return sum, i + 1
	case '{':
		for i = rawjson.SkipSpace(b, i+1); b[i] != '}'; i = rawjson.NextToken(b, i) {
			var name, value uint64
			name, i = h.sumString(b, i)
			value, i = h.sumAt(b, rawjson.NextToken(b, i))
			sum += h.mix(name, value)
		}
		return sum, i + 1
	}
	return h.sumNumber(b, i)
}

// sumString gives what sumText does for the text of the string at b[i]. Unless that has an escape,
// it finds the end and hashes in one go, eight bytes at a time.
func (h *hasher) sumString(b []byte, i int) (sum uint64, end int) {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for end = i + 1; end+8 <= len(b); end += 8 {
		word := binary.LittleEndian.Uint64(b[end:])
		special := (((word ^ ones*'"') - ones) | ((word ^ ones*'\\') - ones)) &^ word & highs
		if special == 0 {
			sum = h.mix(sum, word)
			continue
		}
		n := bits.TrailingZeros64(special) / 8
		if b[end+n] == '\\' {
			break
		}
		return h.mixTail(sum, word, n), end + n + 1
	}
	end = rawjson.ScanString(b, i)
	return h.sumText(0, rawjson.Unquote(b[i:end])), end
}

func (h *hasher) sumText(sum uint64, text []byte) uint64 {
	for ; len(text) >= 8; text = text[8:] {
		sum = h.mix(sum, binary.LittleEndian.Uint64(text))
	}
	word := uint64(0)
	for i, c := range text {
		word |= uint64(c) << (8 * i)
	}
	return h.mixTail(sum, word, len(text))
}

// mixTail mixes in the first n bytes of a word, and a bit that marks their end.
func (h *hasher) mixTail(sum, word uint64, n int) uint64 {
	mark := uint64(1) << (8 * n)
	return h.mix(sum, word&(mark-1)|mark)
}

func (h *hasher) sumNumber(b []byte, i int) (sum uint64, end int) {
	if b[i]-'0' > 9 {
		if word := rawjson.NonFinite(b[i:]); word != "" {
			return h.sumText('N', []byte(word)), i + len(word)
		}
	}
	var number decimal
	size := number.parse(b[i:])
	sum = h.mix(h.mix('0', uint64(number.exponent)), uint64(number.small)) //nolint:gosec // only the bits matter
	if number.large != nil {
		sum = h.sumText(sum, number.large)
	}
	return sum, i + size
}

// mix folds a product, as the runtime's own hash does on processors without AES.
func (h *hasher) mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^h.secrets[0], b^h.secrets[1])
	return high ^ low
}
