package transform_test

import (
	"cmp"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/sandbox"
	"github.com/apishelf/apishelf/internal/sandbox/transform"
	"github.com/apishelf/apishelf/internal/sandbox/worker"
)

func load(t *testing.T, source string, opts transform.Options) (*transform.Module, error) {
	t.Helper()
	path := fixture.File(t, "hook.mjs", source)
	opts.Pool = transform.NewPool(8)
	opts.Limits.Time = cmp.Or(opts.Limits.Time, time.Minute)
	opts.Limits.Memory = cmp.Or(opts.Limits.Memory, 512<<20)
	return transform.Load(t.Context(), path, opts)
}

// apply returns the new body, or the failure.
func apply(t *testing.T, m *transform.Module, body string) string {
	out, err := m.Apply(t.Context(), sandbox.TransformInput{
		Operation: sandbox.TransformOperation{OperationID: "getPet"},
		Response:  sandbox.TransformResponse{Status: 200, Body: append(jsontext.Value(nil), body...)},
	})
	if err != nil {
		return "failed: " + err.Error()
	}
	return string(out)
}

func TestApply(t *testing.T) {
	const exact = `{"id":9007199254740993,"d":0.12345678901234567890123,"f":0.1,"e":1e999,"__proto__":[null,true,"é"]}`
	for _, c := range []struct{ function, body, want string }{
		{`({operation, response}) => ({...response.body, by: operation.operationId, s: response.status})`, `{"a":1}`, `{"a":1,"by":"getPet","s":200}`},
		{`async ({response}) => (await Promise.resolve(response.body)).length`, `"text"`, `4`},
		{`({response}) => { console.log("seen"); return response.body }`, exact, exact},
		{`({response}) => [response.body + 1n, JSON.stringify(response.body)]`, `9007199254740993`, `[9007199254740994,"9007199254740993"]`},
		{`({response}) => response.body`, `1e18`, `1000000000000000000`},
		{`({response}) => ({id: Number(response.body)})`, `9007199254740993`, `failed: Error: the number at "id" is past 2^53`},
		{`({response}) => [response.body.slice(0, 2), 9007199254740993n]`, `"a😀"`, "[\"a\uFFFD\",9007199254740993]"},
		{`({response}) => [response.body * 2, response.body.rawJSON]`, `0.25000000000000000001`, `[0.5,"0.25000000000000000001"]`},
		{`() => { throw new Error("no") }`, `1`, `failed: Error: no`},
		{`async () => { throw new Error("no") }`, `1`, `failed: Error: no`},
		{`() => { throw {toString() { throw 1 }} }`, `1`, `failed: `},
		{`({response}) => [response.body]`, ``, `[null]`},
		{`() => {}`, `1`, `failed: it returned nothing`},
		{`() => new Promise(() => {})`, `1`, `failed: it awaits`},
		{`function f() { return f() + 1 }`, `1`, `failed: its calls nest`},
		{`() => [typeof fetch, typeof require, typeof process].join()`, `1`, `"undefined,undefined,undefined"`},
		{`async () => import("fs")`, `1`, `failed: `},
	} {
		m, err := load(t, "\ufeffexport default "+c.function, transform.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := apply(t, m, c.body); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s\ngot  %s\nwant %s", c.function, got, c.want)
		}
	}
}

func TestConsoleGoesToTheLog(t *testing.T) {
	var log strings.Builder
	_, err := load(t, `console.log("seen", {a: [1]}); export default () => 1`,
		transform.Options{Logger: slog.New(slog.NewTextHandler(&log, nil))})
	if err != nil || !strings.Contains(log.String(), `seen {\"a\":[1]}`) {
		t.Errorf("got %q, %v", &log, err)
	}
}

func TestFailuresDoNotQuoteTheBody(t *testing.T) {
	for _, function := range []string{`({response}) => null[response.body]`, `async ({response}) => BigInt(response.body)`} {
		var log strings.Builder
		m, err := load(t, "export default "+function, transform.Options{Logger: slog.New(slog.NewTextHandler(&log, nil))})
		if err != nil {
			t.Fatal(err)
		}
		if got := apply(t, m, `"hidden"`); !strings.HasPrefix(got, "failed: it threw a ") || strings.Contains(got, "hidden") || !strings.Contains(log.String(), "hidden") {
			t.Errorf("%s: got %q, and logged %q", function, got, &log)
		}
	}
}

func TestTimeLimit(t *testing.T) {
	for _, source := range []string{
		`export default () => { for (;;); }`,
		`export default async () => { for (;;) await 0 }`,
		`export default () => ({toJSON() { for (;;); }})`,
		`export default () => /^(?=a)(a+)+$/.test("a".repeat(60) + "!")`,
		`for (;;); export default () => 1`,
	} {
		m, err := load(t, source, transform.Options{Limits: worker.Limits{Time: 200 * time.Millisecond}})
		if err == nil && !strings.Contains(apply(t, m, `1`), "time limit") || err != nil && !strings.Contains(err.Error(), "time limit") {
			t.Errorf("%s did not meet its time limit: %v", source, err)
		}
	}
}

func TestMistakesShowAtLoad(t *testing.T) {
	for source, want := range map[string]string{
		"\nexport default (":                         "hook.mjs:2",
		`export const other = 1`:                     "default export",
		`import fs from "fs"; export default ()=>1`:  `cannot import "fs"`,
		`module.exports = () => 1`:                   "write export default",
		`throw Error("early"); export default ()=>1`: "early",
	} {
		if _, err := load(t, source, transform.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", source, err, want)
		}
	}
}

func TestCallsShareNothing(t *testing.T) {
	m, err := load(t, `const seen = []; export default ({response}) => { seen.push(/\d/.exec(response.body)[0]); return seen }`,
		transform.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var calls sync.WaitGroup
	for digit := range strings.SplitSeq("0123456789", "") {
		calls.Go(func() {
			if got := apply(t, m, digit); got != `["`+digit+`"]` {
				t.Errorf("call %s got %s", digit, got)
			}
		})
	}
	calls.Wait()
}

func TestMemoryLimit(t *testing.T) {
	m, err := load(t, `export default () => { for (const all = [];;) all.push("x".repeat(1e5)) }`, transform.Options{Limits: worker.Limits{Memory: 8 << 20}})
	if err != nil {
		t.Fatal(err)
	}
	if got := apply(t, m, "1"); !strings.Contains(got, "8 MB (--transform-memory-mb)") {
		t.Errorf("got %s", got)
	}
}
