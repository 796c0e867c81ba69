package apiref_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/library/librarytest"
	"github.com/apishelf/apishelf/internal/tools/apiref"
	"github.com/apishelf/apishelf/internal/tools/apiref/typedoc"
	"github.com/apishelf/apishelf/internal/tools/apiref/xmldoc"
)

func fixture(t testing.TB, name string) string {
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func serve(t *testing.T) *librarytest.Server {
	files := map[string]string{}
	for _, name := range []string{"events.json", "Zoo.xml", "shop/shop.go", "shop/example_test.go"} {
		files[name] = fixture(t, name)
	}
	return librarytest.Serve(t, apiref.Tools, files)
}

func typeCall(name string) string { return fmt.Sprintf(`get_api_type {"type_name":%q}`, name) }

func memberCall(owner, name string) string {
	return fmt.Sprintf(`get_api_member {"type_name":%q,"member_name":%q}`, owner, name)
}

func TestTypeScript(t *testing.T) {
	s := serve(t)
	s.Expect(typeCall("Emitter"), "class Emitter<T extends object = {}>", "Sends events", "readonly size: number - How many listen.",
		"on(name: keyof T, listener: (event: T) => void): this - Adds a listener.", "on(listener: (...events: T[]) => void)", "!secret")
	s.Expect(typeCall("Button"), "extends Emitter<{ click: [x: number, y?: number] }>", "from Emitter: size, on")
	s.Expect(memberCall("Button", "on"), "inherited from Emitter, 2 overloads", "param name: The event.", "for every event")
	s.Expect(typeCall("Options"), "type Options = Pen & {…}", "once?: boolean - Stop after one event.", "from Pen: ids")
	s.Expect(memberCall("Options", "once"), "default:", "false")
	s.Expect(memberCall("Options", "ids"), "ids: (string | 1n)[]")
	s.Expect(typeCall("Handlers"), "{ readonly [K in keyof T as `on${K & string}`]-?: T[K] extends (infer U)[] ? U : never }")
	s.Expect(typeCall("Level"), `Quiet = "q" - Says little.`)
	s.Expect(typeCall("wait"), "function wait<T>(timeout: number = 100): Promise<T>", "deprecated: Use Emitter.on.", "returns: The event.")
	s.Expect(typeCall("Util"), "declares:", "constant Util.version - The release.")
	s.Expect(memberCall("Util", "version"), "const Util.version: string")
	s.Expect(typeCall("Bus"), "Sends events")
}

func TestOlderTypeDoc(t *testing.T) {
	s := librarytest.Serve(t, apiref.Tools, map[string]string{"old.json": `{"kind":1,"children":[
		{"name":"Id","kind":4194304,"kindString":"Type alias","type":{"type":"intrinsic","name":"string"}},
		{"name":"Box","kind":128,"typeParameter":[{"name":"T"}],"comment":{"shortText":"Holds one.","text":"At most."},"children":[
			{"name":"value","kind":262144,"getSignature":[{"type":{"type":"reference","name":"T"},"comment":{"shortText":"What it holds."}}]}]},
		{"name":"Crate","kind":128,"children":[{"name":"value","kind":1024,"overwrites":{"type":"reference","name":"Box.value"}}]}]}`})
	s.Expect(`get_api_index`, "package old", "type Id", "class Box<T> - Holds one.")
	s.Expect(memberCall("Crate", "value"), "What it holds.", "docs from: Box<T>.value")
}

func TestCSharp(t *testing.T) {
	s := serve(t)
	s.Expect(typeCall("Zoo.Pen"), "Makes pens.", "same name: Zoo.Pen<TAnimal>")
	for _, name := range []string{"Pen<Lion>", "T:Zoo.Pen`1"} {
		s.Expect(typeCall(name), "Holds animals of one TAnimal; see IFeeder.", "```\nif (pen.Open) {\n    pen.Close();\n}\n```",
			"Pen(int? size)", "Add(TAnimal animal) - Lets", "Add(TAnimal animal, string[] tags)",
			"Map<TResult>(Func<TAnimal, TResult>, ref/out int[,])", "IDisposable.Dispose()", "Item[int]", "declares:", "Pen.Gate")
	}
	s.Expect(memberCall("Pen<T>", "add"), "2 overloads", "throws InvalidOperationException: The pen is full.",
		"param tags: Its tags.", "as above: param animal")
	for _, name := range []string{"#ctor", ".ctor", "constructor", "Pen"} {
		s.Expect(memberCall("Pen`1", name), "param size: Square metres, or null.")
	}
	s.Expect(memberCall("Pen<T>", "Dispose"), "Takes the pen down.")
	s.Expect(typeCall("Pen`1+Gate"), "events:", "Opened", "Admit(TAnimal)")
	s.Expect(typeCall("Shift"), "Zoo.Staff.Shift", "Night - After dark.")
}

func TestInheritdoc(t *testing.T) {
	s := serve(t)
	s.Expect(typeCall("TimedFeeder"), "Gives out food.", "Feed(int) - Feeds an animal.")
	s.Expect(memberCall("TimedFeeder", "Feed"), "param grams", "docs from: IFeeder.Feed (matched by name and signature)")
	s.Expect(memberCall("TimedFeeder", "Refill"), "Feeds an animal.", "remarks: Once a day.", "!matched")
	s.Expect(memberCall("TimedFeeder", "ToString"), "do not identify", "!Names the pen")
	s.Expect(memberCall("TimedFeeder", "Loop"), "property Zoo.TimedFeeder.Loop")
}

func TestGo(t *testing.T) {
	s := serve(t)
	s.Expect(typeCall("example.com/m/shop.Cart[T]"), "type Cart[T Product] struct", "Owner string `json:\"owner\"` - Owner is who pays.",
		"func NewCart[T Product](owner string) *Cart[T]", "Count() int", "Put(thing T) - (deprecated) Put adds a thing.", "!secret")
	s.Expect(typeCall("NewCart"), "example:\n```go\ncart := shop.NewCart[Book]")
	s.Expect(typeCall("shop.Large"), "const Large Size", "Needs two hands.")
	s.Expect(typeCall("Cart.Put"), "deprecated: Use a basket.")
	s.Expect(memberCall("Product", "Price"), "Price() int", "Price is in cents.")
}

func TestIndexAndMisses(t *testing.T) {
	s := serve(t)
	s.Expect(`get_api_index`, "package Zoo (C#", "namespace Zoo.Staff", "package events (TypeScript", "class Button - A button.",
		"package shop (Go", "Package shop sells things.", "function NewCart")
	s.Expect(`get_api_index {"package":"zoo.staff"}`, "Shift", "!Pen", "!events")
	s.Expect(`get_api_index {"package":"evnts"}`, "error: ", "closest: events")
	s.Expect(typeCall("Pen"), "error: ", "ambiguous", "Pen (package events)")
	s.Expect(`get_api_type {"type_name":"Pen","package":"events"}`, "interface Pen")
	s.Expect(`get_api_type {"type_name":"Cart","package":"events"}`, "error: ", "closest: shop.Cart")
	s.Expect(typeCall("Emiter"), "error: ", "closest: Emitter")
	s.Expect(memberCall("Emitter", "sise"), "error: ", "closest: size")
}

func TestSearch(t *testing.T) {
	s := serve(t)
	for query, parts := range map[string][]string{
		"add a listener": {"best first\nmethod Emitter<T>.on"},
		"NewCart":        {"best first\nfunction shop.NewCart"},
		"*Feeder|Level":  {"3 symbols", "IFeeder", "TimedFeeder", "Level"},
		`^cart\.p`:       {"1 symbol", "shop.Cart.Put"},
		"itte":           {"Emitter"},
		"zebra":          {"No matches"},
	} {
		s.Expect(fmt.Sprintf(`search_api {"query":%q}`, query), parts...)
	}
	s.Expect(`search_api {"query":"pen","package":"events"}`, "interface Pen", "!Zoo")
}

func TestLargeReferenceStaysSmall(t *testing.T) {
	var members strings.Builder
	for i := range 600 {
		fmt.Fprintf(&members, `<member name="T:Big.N%d.Type%d"/><member name="M:Big.Wide.Call%d(System.Int32)"><summary>Calls it.</summary></member>`, i%3, i, i)
	}
	s := serve(t)
	s.Save("Big.xml", "<doc><members>"+members.String()+"</members></doc>")
	s.Expect(`get_api_index`, "4 packages", "Big (601)", "!Type1")
	s.Expect(`get_api_index {"package":"Big"}`, "namespace Big.N1 (200)", "pass a namespace")
	s.Expect(`get_api_index {"package":"Big.N1"}`, "Type598")
	s.Expect(typeCall("Wide"), "Call0, Call1", "Call599", "get_api_member")
	s.Expect(`search_api {"query":"Call*","offset":10}`, "# showing 10 of 600, after the first 10 — offset=20 for more", "600 symbols", "Call10")
	s.Budget = 1000
	s.Expect(`get_api_type {"type_name":"Wide","page":2}`, "[page 2 of ")
}

func TestBadFilesAndEdits(t *testing.T) {
	s := librarytest.Serve(t, apiref.Tools, map[string]string{
		"ZOO.XML":       librarytest.Notepad(strings.Replace(fixture(t, "Zoo.xml"), "utf-8", "utf-16", 1)),
		"net6/Zoo.xml":  fixture(t, "Zoo.xml"),
		"events.json":   "\ufeff" + fixture(t, "events.json"),
		"broken.json":   "{\n\"children\": [}",
		"broken.xml":    "<doc>\n<members><member name='T:A'></doc>",
		"package.json":  `{"name":"x"}`,
		"p/good.go":     librarytest.Notepad("package p\n\n// Old is old.\nfunc Old() {}\n"),
		"p/broken.go":   "package p\nfunc (",
		"p/generate.go": "//go:build ignore\n\npackage gen\n\nfunc Generate() {}\n",
	})
	s.Expect(`get_api_index`, "package Zoo (C#, 6 symbols)", "package events", "function Old - Old is old.", "!Generate",
		"warning: broken.json:2:", "warning: broken.xml: XML syntax error on line 2", "!package.json", "p/broken.go:2:")
	s.Save("p/good.go", "package p\n\nfunc Renamed() {}\n")
	s.Expect(`search_api {"query":"renamed"}`, "p.Renamed")
	s.Expect(typeCall("Old"), "error: ", "warning: broken.json")
}

func FuzzReaders(f *testing.F) {
	f.Add([]byte("<doc><member name='M:A.B`1.I#C``1(D{`0,``0}[0:,0:]@)~E'><summary>a <see cref='T:F`2'/><code>b</code></summary></member></doc>"))
	f.Add([]byte(`{"children":[{"name":"a","kind":32,"type":{"type":"reflection","declaration":{"signatures":[{"parameters":[{}]}]}}}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		pkg, err := xmldoc.Read(data, "x")
		if err != nil {
			pkg, err = typedoc.Read(data, "x")
			if err != nil {
				return
			}
		}
		for _, s := range pkg.Symbols {
			if len(s.Decls) == 0 {
				t.Errorf("%s has no declaration", s.Name)
			}
		}
	})
}

func TestGoNameOfSeveralPlatformsIsListedOnce(t *testing.T) {
	const file = "package sys\n\n// PageSize is in bytes.\nconst PageSize = 4096\n"
	s := librarytest.Serve(t, apiref.Tools, map[string]string{"a_linux.go": file, "a_darwin.go": file})
	s.Expect(`search_api {"query":"PageSize"}`, "1 symbol")
}

func TestSearchKnowsSynonyms(t *testing.T) {
	s := librarytest.Serve(t, apiref.Tools, map[string]string{"a.go": "package a\n\nfunc OpenFile()\nfunc RemoveFile()\n"})
	s.Expect(`search_api {"query":"delete a file"}`, "best first\nfunction a.RemoveFile")
}
