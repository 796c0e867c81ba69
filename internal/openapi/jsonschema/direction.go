package jsonschema

// A Direction says which way a value travels, and whether it is whole. That decides what required,
// readOnly and writeOnly mean.
type Direction int

// The directions.
const (
	Request Direction = iota
	Response
	// MergePatch is a request by RFC 7396: an object may leave out any member, and null removes one.
	// An array is replaced whole, so its items are whole.
	MergePatch
	// ListMergePatch is a merge patch in which the items of arrays are patches too.
	ListMergePatch
	// nullableResponse is a response in which any value may be null.
	nullableResponse
)

// IsPatch reports whether a value is only a part of what its schema describes.
func (d Direction) IsPatch() bool { return d == MergePatch || d == ListMergePatch }

// OfItems returns the direction of an array's items.
func (d Direction) OfItems() Direction {
	if d == MergePatch {
		return Request
	}
	return d
}

// Omits reports whether a property of this shape is not meant to travel in the direction.
func (d Direction) Omits(s *Shape) bool {
	if d == Response || d == nullableResponse {
		return s.WriteOnly
	}
	return s.ReadOnly
}

// Excuses reports whether a required property of this shape may be left out.
func (d Direction) Excuses(s *Shape) bool {
	return d.IsPatch() || d.Omits(s) || d == Request && s.Default.Exists()
}

// IsWriteOnly is the WriteOnly of the schema's shape. It does not decode the items and options, as making that would.
func (s *Schema) IsWriteOnly() bool {
	seen := map[*Schema]bool{nil: true}
	for queue := []*Schema{s}; len(queue) > 0; queue = queue[1:] {
		if part := queue[0]; !seen[part] {
			seen[part] = true
			if part.keywords().WriteOnly {
				return true
			}
			queue = append(queue, part.keywords().parts...)
		}
	}
	return false
}
