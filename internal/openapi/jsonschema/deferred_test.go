package jsonschema

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/json/tree"
)

func TestOnlyWhatAValueReachesIsCompiled(t *testing.T) {
	var links, parts, codes []string
	for i := range 100 {
		links = append(links, fmt.Sprintf(`"link%d":{"$ref":"#/part%[1]d"}`, i))
		parts = append(parts, fmt.Sprintf(`"part%d":{"nullable":true,"properties":{"owner":{"$ref":"#/it"}}}`, i))
		codes = append(codes, fmt.Sprintf(`"c%d"`, i))
	}
	doc, err := tree.ParseJSON("", fmt.Appendf(nil, `{"it":{"properties":{%s,"code":{"enum":[%s]}}},%s,`+
		`"good":{"code":"c99","link7":{"owner":{}}},"bad":{"link7":{"owner":{"code":"c100"}}}}`,
		strings.Join(links, ","), strings.Join(codes, ","), strings.Join(parts, ",")))
	fixture.Check(t, err)
	set := NewSet(tree.NewBundle(doc), Modern)
	s := set.At(doc.Root().Get("it"))

	if !passesQuickCheck(s, doc.Root().Get("good"), Request) {
		t.Error("a value of a long enum, in a long list of properties, does not pass the quick check")
	}
	problems := s.Validate(doc.Root().Get("bad"), Request, "v")
	if len(problems) != 1 || problems[0].Path != "v.link7.owner.code" {
		t.Errorf("got %v, want one problem, with the code", problems)
	}
	compiled := len(set.validators.take().resources)
	if want := 5; compiled != want {
		t.Errorf("%d schemas were compiled, want the %d on the way to the code", compiled, want)
	}
}
