package mcpserver_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/serve/mcpserver"
	"github.com/apishelf/apishelf/internal/tool"
)

const (
	handshake = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-03-26","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}` + "\n"
	ping      = `{"jsonrpc":"2.0","id":"last","method":"ping"}`
	pong      = `{"jsonrpc":"2.0","id":"last","result":{}}`
	newMeta   = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
)

func call(name, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, name, arguments)
}

func constant(name string, result tool.Result) tool.Tool {
	return newTool(name, func(context.Context, jsontext.Value) (tool.Answer, error) { return result, nil })
}

func sampleServer() *mcpserver.Server {
	return fixture.Must(mcpserver.New(tool.Set{
		Tools: []tool.Tool{
			echo("echo"),
			constant("broken", tool.Result{Text: "{\"\xff\":1}", Structured: "{\"\xff\":1}"}),
			constant("pretty", tool.Result{Text: "{\n\"a\": 1\n}", Structured: "{\n\"a\": 1\n}"}),
			constant("media", tool.Result{Text: "{}", Structured: "{}", Media: []tool.Media{
				{MIMEType: "image/png", Data: []byte("GIF89a")}, {MIMEType: "image/tiff", Data: []byte("II*")},
			}}),
			newTool("panic", func(context.Context, jsontext.Value) (tool.Answer, error) { panic("oops") }),
			newTool("endless", func(ctx context.Context, _ jsontext.Value) (tool.Answer, error) {
				<-ctx.Done()
				return nil, ctx.Err()
			}),
			newTool("slow", func(ctx context.Context, _ jsontext.Value) (tool.Answer, error) {
				time.Sleep(20 * time.Millisecond)
				return tool.Text("finished"), ctx.Err()
			}),
		},
		Resources: []tool.Resource{{URI: "test://panic", Read: func(context.Context) (string, error) { panic("oops") }}},
	}, mcpserver.Options{Protocol: config.Protocol{MaxRequestBytes: 10_000}}))
}

// pipe gives the server all of input at once, as a shell pipeline does.
func pipe(t testing.TB, input string) string {
	t.Helper()
	var out bytes.Buffer
	fixture.Check(t, sampleServer().ServeStdio(t.Context(), strings.NewReader(input), &out))
	return out.String()
}

func TestEachLineIsAnsweredAndSurvived(t *testing.T) {
	long := strings.Repeat("x", 30_000)
	for name, c := range map[string]struct{ line, want string }{
		"every digit": {call("echo", `{"n":12345678901234567890}`),
			`{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"{\"n\":12345678901234567890}"}]}}`},
		"digits that a double keeps": {call("echo", `{"n":[9007199254740991,0.30000000000000004,"12345678901234567890"]}`), `"structuredContent":{"n":[9007199254740991,`},
		"digits of a fraction":       {call("echo", `{"n":0.12345678901234567891}`), `891}"}]}}`},
		"one line":                   {call("pretty", "{}"), `"structuredContent":{"a":1}}}`},
		"due at the end":             {call("slow", "{}"), `"text":"finished"`},
		"byte order mark":            {"\ufeff" + call("echo", "{}") + "\r", `"structuredContent":{}`},
		"large id":                   {`{"jsonrpc":"2.0","id":9007199254740993,"method":"ping"}`, `"id":9007199254740993,"result"`},
		"not JSON":                   {"not json\n", `"id":null,"error":{"code":-32700`},
		"cut short":                  {`{"jsonrpc":"2.0","id":1,`, `"id":null,"error":{"code":-32700`},
		"not a request":              {`{"id":7,"method":"ping"}`, `"id":7,"error":{"code":-32600`},
		"not an object":              {`42`, `"id":null,"error":{"code":-32600`},
		"bad id":                     {`{"jsonrpc":"2.0","id":{},"method":"ping"}`, `"id":null,"error":{"code":-32600`},
		"unknown method":             {`{"jsonrpc":"2.0","id":1,"method":"nope"}`, `"code":-32601`},
		"unknown tool":               {call("ecko", "{}"), `"code":-32602,"message":"unknown tool \"ecko\"; closest: echo"`},
		"bad cursor":                 {`{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{"cursor":"zz"}}`, `"code":-32602`},
		"panic":                      {call("panic", "{}"), `"isError":true`},
		"resource panic":             {`{"jsonrpc":"2.0","id":1,"method":"resources/read","params":{"uri":"test://panic"}}`, `"code":-32603`},
		"broken structure":           {call("broken", "{}"), `"text":"{\"\ufffd\":1}"}]}}`},
		"media": {call("media", "{}"), `{"type":"image","mimeType":"image/gif","data":"R0lGODlh"},` +
			`{"type":"resource","resource":{"uri":"apishelf:result","mimeType":"image/tiff","blob":"SUkq"}}]}}`},
		"too long":          {call("echo", `{"id":"`+long+`"}`), `"id":1,"error":{"code":-32600,"message":"the request is over the limit of 10000 bytes (--max-request-bytes)"`},
		"too long, id last": {`{"method":"ping","params":{"a":"` + long + `"},"jsonrpc":"2.0","id":5}`, `"id":5,"error"`},
		"too long, no id":   {`{"method":"ping","params":{"a":"` + long + `","id":5}}`, `"id":null,"error"`},
		"empty batch":       {`[]`, `"code":-32600`},
		"batch": {`[1,{"jsonrpc":"2.0","method":"notifications/initialized"},{"jsonrpc":"2.0","id":2,"method":"ping"}]`,
			`a \"method\""}},{"jsonrpc":"2.0","id":2,"result":{}}]`},
	} {
		t.Run(name, func(t *testing.T) {
			out := pipe(t, handshake+c.line+"\n"+ping)
			if !strings.Contains(out, c.want) || !strings.Contains(out, pong) || strings.Count(out, "\n") != 3 {
				t.Errorf("got\n%swant three lines, one with %s", out, c.want)
			}
		})
	}
}

func TestCancelledRequestGetsNoAnswer(t *testing.T) {
	const cancel = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`
	for _, request := range []string{call("endless", "{}"), "[" + call("endless", "{}") + "]"} {
		out := pipe(t, handshake+request+"\n"+cancel+"\n"+ping)
		if strings.Contains(out, `"id":1`) || !strings.Contains(out, pong) {
			t.Errorf("got %s", out)
		}
	}
}

func TestSessionlessRevision(t *testing.T) {
	listen := `{"jsonrpc":"2.0","id":2,"method":"subscriptions/listen","params":{"notifications":{"toolsListChanged":true},` + newMeta + "}}\n"
	out := pipe(t, listen+call("echo", "{},"+newMeta))
	if !strings.Contains(out, `"resultType":"complete"`) || !strings.Contains(out, `serverInfo":{"name":"apishelf"`) {
		t.Errorf("got %s", out)
	}
}

func TestUTF16Input(t *testing.T) {
	input := fixture.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(ping + "\r\n"))
	if got := pipe(t, input); got != pong+"\n" {
		t.Errorf("got %q", got)
	}
}

func TestEndsWhenTheClientStopsReading(t *testing.T) {
	in, feed := io.Pipe()
	defer feed.Close()
	gone, out := io.Pipe()
	_ = gone.Close()
	go fmt.Fprintln(feed, ping)
	if err := sampleServer().ServeStdio(t.Context(), in, out); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func TestStoppingLetsACallFinishInTime(t *testing.T) {
	for _, c := range []struct {
		work, drain time.Duration
		finishes    bool
	}{{20 * time.Millisecond, time.Hour, true}, {time.Hour, time.Millisecond, false}} {
		ctx, stop := context.WithCancel(t.Context())
		write := newTool("write", func(ctx context.Context, _ jsontext.Value) (tool.Answer, error) {
			stop()
			select {
			case <-time.After(c.work):
			case <-ctx.Done():
			}
			return tool.Text("written"), ctx.Err()
		})
		server := fixture.Must(mcpserver.New(tool.Set{Tools: []tool.Tool{write}}, mcpserver.Options{Protocol: config.Protocol{DrainTimeout: c.drain}}))
		in, feed := io.Pipe()
		go fmt.Fprintln(feed, handshake+call("write", "{}"))
		var out bytes.Buffer
		if err := server.ServeStdio(ctx, in, &out); err != nil || strings.Contains(out.String(), "written") != c.finishes {
			t.Errorf("%+v: got %v, %s", c, err, &out)
		}
		_ = feed.Close()
	}
}

func FuzzStdio(f *testing.F) {
	f.Add(call("echo", "{}"))
	f.Add(`[{"jsonrpc":"2.0","id":1,"method":"tools/list"},{"jsonrpc":"2.0","id":1,"method":"ping"}]`)
	f.Add(`{"jsonrpc":"2.0","id":1.5,"method":"notifications/cancelled","params":{"requestId":[]}}`)
	f.Fuzz(func(t *testing.T, input string) {
		out := pipe(t, handshake+input+"\n"+`{"jsonrpc":"2.0","id":"the end of the input","method":"ping"}`)
		for line := range strings.Lines(out) {
			if !jsontext.Value(line).IsValid(jsontext.AllowDuplicateNames(true)) {
				t.Errorf("not JSON: %q", line)
			}
		}
		if !strings.Contains(out, `"the end of the input","result"`) {
			t.Errorf("the server stopped early: %s", out)
		}
	})
}

func BenchmarkCall(b *testing.B) {
	for _, rows := range []int{1, 150} {
		text := `{"items":[` + strings.Repeat(`{"id":1,"name":"row-1","note":"`+strings.Repeat("a short remark ", 4)+`","labels":["a","b"]},`, rows) + `{}]}`
		b.Run(fmt.Sprint(len(text), "B"), func(b *testing.B) {
			set := tool.Set{Tools: []tool.Tool{constant("rows", tool.Result{Text: text, Structured: text})}}
			in, feed := io.Pipe()
			drain, out := io.Pipe()
			defer feed.Close()
			go fixture.Must(mcpserver.New(set, mcpserver.Options{})).ServeStdio(b.Context(), in, out) //nolint:errcheck // A failure shows as a failed read.
			answers := bufio.NewReaderSize(drain, 1<<20)
			exchange := func(line string) {
				fixture.Must(io.WriteString(feed, line))
				fixture.Must(answers.ReadSlice('\n'))
			}
			exchange(handshake)
			b.ReportAllocs()
			for line := call("rows", `{"query":{"limit":5}}`) + "\n"; b.Loop(); {
				exchange(line)
			}
		})
	}
}
