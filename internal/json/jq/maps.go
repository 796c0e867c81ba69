package jq

import (
	"slices"
	"strings"
	"unicode"

	"github.com/apishelf/apishelf/internal/text/subset"
)

// JSON does not say whether an object is a record, whose keys are names of fields, or a map, whose keys are data.
// The functions in this file tell from the look of the keys, how often they recur, and how alike their values are.

const (
	// An object is a map if it has at least this many keys that look like data.
	minDataKeys = 3
	// It is one too with this many keys whose values are objects that are alike.
	minAlikeObjects = 5
	// With values of one type, it takes minRareKeys if the keys rarely recur, and minOfOneType in a single object.
	minRareKeys  = 12
	minOfOneType = 30
	// minAmongNames takes the place of those two at the top and beside named fields, where records are likelier.
	minAmongNames = 100
	// Whatever the types, maxInOne keys make a map in one object, and maxFields in all the objects of a place.
	maxInOne, maxFields = 200, 1024
	// maxOddNames is how many names, such as "meta", may stand out among keys that look like data.
	maxOddNames = 3
)

// findMaps folds the fields of each map into one, from the top down, so that lower places are judged on all their
// values. The top is the first level of objects.
func (o *Outline) findMaps(isTop bool) {
	o.fold(o.dataFields(isTop))
	for _, f := range o.Fields {
		f.findMaps(false)
	}
	if o.OtherFields != nil {
		// The values of a map at the top are the records of the file, as the items of an array would be.
		o.OtherFields.findMaps(isTop && o.Types["object"] == 1)
	}
	if o.Items != nil {
		o.Items.findMaps(isTop)
	}
}

// foldEarly keeps the outline of a large map from growing with the input. It is called for each new field.
func (o *Outline) foldEarly() {
	const interval = 64
	if len(o.Fields) >= maxFields || len(o.Fields)%interval == 0 && areAlikeObjects(o.Fields) {
		o.fold(o.dataFields(false))
	}
}

// fold merges some of the fields into OtherFields, except the odd names among the ids of one object.
func (o *Outline) fold(fields []Field) {
	withData := subset.Of(fields, func(f Field) bool { return looksLikeData(f.Name) })
	if len(withData) >= minDataKeys && len(fields)-len(withData) <= maxOddNames && o.Types["object"] <= 1 {
		fields = withData
	}
	// The commonest keys are the best examples.
	slices.SortStableFunc(fields, func(a, b Field) int { return b.Count() - a.Count() })
	for _, f := range fields {
		o.addKey(f.Name)
		o.hasPlainKeys = o.hasPlainKeys || !looksLikeData(f.Name)
		ensure(&o.OtherFields).merge(f.Outline)
		delete(o.byName, f.Name)
	}
	o.Fields = slices.DeleteFunc(o.Fields, func(f Field) bool { return o.byName[f.Name] == nil })
}

// isKeyOfMap reports whether a member belongs with those that have been folded.
func (o *Outline) isKeyOfMap(name, typeName string) bool {
	if o.OtherFields == nil || o.OtherFields.Types[typeName] == 0 {
		return false
	}
	return o.hasPlainKeys || len(o.Fields) > maxOddNames || looksLikeData(name)
}

// dataFields returns the fields whose keys are data. A map may have named fields too, such as "version" beside the
// ids, which stand out by their type or by being in every object.
func (o *Outline) dataFields(isTop bool) []Field {
	objects := o.Types["object"]
	isNamed := func(f Field) bool { return objects > 1 && f.Count()*10 >= objects*9 && !looksLikeData(f.Name) }
	byType := map[string]int{}
	commonType := ""
	for _, f := range o.Fields {
		name := f.mainType()
		byType[name]++
		if name != "null" && byType[name] > byType[commonType] {
			commonType = name
		}
	}
	if len(o.Fields) >= maxFields || len(o.Fields) >= maxInOne && objects == 1 {
		return subset.Of(o.Fields, func(f Field) bool { return !isNamed(f) && byType[f.mainType()] >= minOfOneType })
	}
	if o.OtherFields != nil {
		return subset.Of(o.Fields, func(f Field) bool { return !isNamed(f) && o.isKeyOfMap(f.Name, f.mainType()) })
	}
	common := subset.Of(o.Fields, func(f Field) bool { return f.Types[commonType] > 0 || f.mainType() == "null" })
	unnamed := subset.Of(common, func(f Field) bool { return !isNamed(f) })
	dataKeys := len(subset.Of(unnamed, func(f Field) bool { return looksLikeData(f.Name) }))
	members := 0
	for _, f := range unnamed {
		members += f.Count()
	}
	isRare := members*4 <= objects*len(unnamed)
	least := minOfOneType
	if isTop || len(unnamed) < len(o.Fields) {
		least = minAmongNames
	} else if isRare {
		least = minRareKeys
	}
	switch {
	case dataKeys >= minDataKeys && isMostOf(dataKeys, len(unnamed)):
		return unnamed
	case !isMostOf(len(common), len(o.Fields)):
		return nil
	case (isRare || objects <= 1) && len(unnamed) >= least, isRare && areAlikeObjects(unnamed):
		return unnamed
	case areAlikeObjects(common):
		return common
	}
	return nil
}

func isMostOf(part, whole int) bool { return part*4 >= whole*3 }

// mainType returns the commonest type but null, if there is another.
func (o *Outline) mainType() string {
	main := "null"
	most := 0
	for _, name := range [...]string{"object", "array", "string", "number", "boolean"} {
		if o.Types[name] > most {
			main = name
			most = o.Types[name]
		}
	}
	return main
}

// areAlikeObjects reports whether most of the fields hold objects that share most of their keys with others.
func areAlikeObjects(fields []Field) bool {
	users := map[string]int{}
	for _, f := range fields {
		for _, inner := range f.Fields {
			users[inner.Name]++
		}
	}
	alike := 0
	for _, f := range fields {
		shared := 0
		for _, inner := range f.Fields {
			if users[inner.Name]*4 >= len(fields) && users[inner.Name] > 2 || looksLikeData(inner.Name) {
				shared++
			}
		}
		if f.OtherFields != nil || shared > 0 && shared*2 >= len(f.Fields) {
			alike++
		}
	}
	return alike >= minAlikeObjects && isMostOf(alike, len(fields))
}

// looksLikeData reports whether a key is more like an id, a date, a version, a path or an address than like a name.
func looksLikeData(key string) bool {
	digits := 0
	for _, r := range key {
		if unicode.IsDigit(r) {
			digits++
		}
	}
	isNumeric := digits >= 4 || digits*3 > len(key) && !unicode.IsLetter(rune(key[0]))
	isPath := strings.Contains(key, "/") && !strings.Contains(key, " ")
	return isNumeric || isPath || strings.LastIndexByte(key, '@') > 0
}
