package rank

import "encoding/binary"

// occurrence counts a term in one field of one document.
type occurrence struct {
	term  termID
	count uint16
	field uint8
	word  bool // a word of the field, rather than a literal or a whole identifier
}

// packed holds occurrences in about three bytes each instead of eight, since they are most of a builder's memory.
// Each is two varints: the term, and the count above four bits for the field and one for word.
type packed []byte

func (p packed) add(occurrences []occurrence) packed {
	for _, o := range occurrences {
		rest := uint64(o.count)<<5 | uint64(o.field)<<1
		if o.word {
			rest |= 1
		}
		p = binary.AppendUvarint(p, uint64(o.term))
		p = binary.AppendUvarint(p, rest)
	}
	return p
}

func (p packed) appendTo(occurrences []occurrence) []occurrence {
	for len(p) > 0 {
		term, termSize := binary.Uvarint(p)
		rest, restSize := binary.Uvarint(p[termSize:])
		p = p[termSize+restSize:]
		occurrences = append(occurrences, occurrence{termID(term), uint16(rest >> 5), uint8(rest >> 1 % maxFields), rest&1 == 1})
	}
	return occurrences
}
