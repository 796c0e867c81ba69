package jsonschema

import "slices"

// Explanation returns the text that describes a value of the shape. Where the shape has no description, that
// is the one of its nameless items, or of a plain option of its union if no other option says anything else:
// generators often write anyOf: [{type: number, description: …}, {$ref: Formula}].
func (s *Shape) Explanation() string {
	if s.Description != "" {
		return s.Description
	}
	if s.Items != nil && s.Items.Shape().Name == "" {
		return s.Items.Shape().Description
	}
	described := s.DescribedOptions()
	// The description of an object or an enum is about that option, not about the whole.
	if len(described) == 0 || slices.ContainsFunc(described, func(option *Shape) bool {
		return option.Description != described[0].Description || len(option.Properties)+len(option.Enum) > 0
	}) {
		return ""
	}
	return described[0].Description
}

// DescribedOptions returns the options, at any depth of the shape's unions, that are described in place.
func (s *Shape) DescribedOptions() []*Shape {
	var described []*Shape
	seen := map[*Schema]bool{}
	var collect func(*Shape)
	collect = func(shape *Shape) {
		for _, union := range shape.Unions {
			for _, option := range union.Options {
				inner := option.Schema.Shape()
				if inner.DescribedInPlace() {
					described = append(described, inner)
				}
				if inner.Name == "" && len(inner.Unions) > 0 && !seen[inner.ID] {
					seen[inner.ID] = true
					collect(inner)
				}
			}
		}
	}
	collect(s)
	return described
}

// DescribedInPlace reports whether the shape has a description that is not simply that of the named schema
// which it refers to, and so cannot be read under that name.
func (s *Shape) DescribedInPlace() bool {
	return s.Description != "" && (s.Name == "" || s.Description != s.ID.Shape().Description)
}
