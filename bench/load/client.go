package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"
)

// A client is one MCP session. Like those of the SDKs, it posts on one
// connection and holds an event stream open on another. It writes its requests
// by hand, since it shares the machine with the servers that it measures.
type client struct {
	address       string
	session       string // the header lines that name it
	posts, stream *connection
	events        *bufio.Reader
}

type connection struct {
	net.Conn
	answers *bufio.Reader
}

func dial(ctx context.Context, address string) (*connection, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	return &connection{conn, bufio.NewReader(conn)}, nil
}

func connect(ctx context.Context, address string, id int64) (c *client, err error) {
	c = &client{address: address}
	if c.posts, err = dial(ctx, address); err != nil {
		return nil, err
	}
	const revision = "2025-06-18"
	header, _, err := c.post(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"initialize","params":`+
		`{"protocolVersion":%q,"capabilities":{},"clientInfo":{"name":"load","version":"1"}}}`, id, revision))
	if err != nil {
		return nil, err
	}
	c.session = "Mcp-Session-Id: " + header.Get("Mcp-Session-Id") + "\r\nMcp-Protocol-Version: " + revision + "\r\n"
	if _, _, err = c.post(`{"jsonrpc":"2.0","method":"notifications/initialized"}`); err != nil {
		return nil, err
	}
	if c.stream, err = dial(ctx, address); err != nil {
		return nil, err
	}
	return c, c.write(c.stream, http.MethodGet, "")
}

// redial replaces the connection for posts, which a server may close between rounds.
func (c *client) redial(ctx context.Context) error {
	posts, err := dial(ctx, c.address)
	if err != nil {
		return err
	}
	old := c.posts
	c.posts = posts
	return old.Close()
}

func (c *client) call(id int64, arguments string) error {
	_, answer, err := c.post(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"rows","arguments":%s}}`, id, arguments))
	if err == nil && len(answer) == 0 { // The peer answers on the stream.
		answer, err = c.nextEvent()
	}
	if err == nil && (!bytes.Contains(answer, []byte(rowName)) || bytes.Contains(answer, []byte(`"isError":true`))) {
		return fmt.Errorf("a wrong answer: %q", answer)
	}
	return err
}

func (c *client) post(body string) (http.Header, []byte, error) {
	if err := c.write(c.posts, http.MethodPost, body); err != nil {
		return nil, nil, err
	}
	response, err := http.ReadResponse(c.posts.answers, nil)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusMultipleChoices {
		err = fmt.Errorf("%s: %s", response.Status, answer)
	}
	return response.Header, answer, err
}

func (c *client) write(to *connection, method, body string) error {
	if err := to.SetDeadline(time.Now().Add(patience)); err != nil {
		return err
	}
	_, err := fmt.Fprintf(to, "%s /mcp HTTP/1.1\r\nHost: %s\r\nAccept: application/json, text/event-stream\r\n"+
		"Content-Type: application/json\r\n%sContent-Length: %d\r\n\r\n%s", method, c.address, c.session, len(body), body)
	return err
}

func (c *client) nextEvent() ([]byte, error) {
	if err := c.stream.SetDeadline(time.Now().Add(patience)); err != nil {
		return nil, err
	}
	if c.events == nil {
		response, err := http.ReadResponse(c.stream.answers, nil) //nolint:bodyclose // It lasts as long as the server.
		if err != nil {
			return nil, err
		}
		c.events = bufio.NewReader(response.Body)
	}
	for {
		if line, err := c.events.ReadBytes('\n'); err != nil || bytes.HasPrefix(line, []byte("data:")) {
			return line, err
		}
	}
}
