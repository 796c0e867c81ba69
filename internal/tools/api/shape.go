package api

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/jq"
	"github.com/apishelf/apishelf/internal/text/prose"
)

// shapeOf outlines a value as deeply as a few lines allow: {items:[{name:string,tags:[string]}×60],total:number}.
func shapeOf(value jsontext.Value) string {
	const deepest, sample, longest = 4, 50, 1500
	outline, _, err := jq.Describe(jq.Input{Reader: bytes.NewReader(value)}, deepest, sample)
	if err != nil {
		return jq.TypeOf(value)
	}
	depth := deepest
	for depth > 1 && len(describeOutline(outline, depth)) > longest {
		depth--
	}
	return prose.Clip(describeOutline(outline, depth), 2*longest)
}

func describeOutline(o *jq.Outline, depth int) string {
	types := slices.Sorted(maps.Keys(o.Types))
	for i, name := range types {
		switch {
		case name == "array" && o.Items == nil:
			types[i] = "[]"
		case name == "array" && o.Types[name] == 1:
			types[i] = fmt.Sprintf("[%s×%d]", describeOutline(o.Items, depth), o.Longest)
		case name == "array":
			types[i] = "[" + describeOutline(o.Items, depth) + "]"
		case name == "object" && depth > 0:
			types[i] = describeFields(o, depth)
		}
	}
	return strings.Join(types, "|")
}

func describeFields(o *jq.Outline, depth int) string {
	var fields []string
	for _, field := range o.Fields {
		fields = append(fields, field.Name+":"+describeOutline(field.Outline, depth-1))
	}
	if o.OtherFields != nil {
		// A map: {<eng|fra|spa|…>:string}.
		const examples = 3
		keys := strings.Join(o.Keys[:min(len(o.Keys), examples)], "|")
		fields = append(fields, "<"+keys+"|…>:"+describeOutline(o.OtherFields, depth-1))
	}
	return "{" + strings.Join(fields, ",") + "}"
}
