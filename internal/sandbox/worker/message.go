package worker

import (
	"bufio"
	"encoding/binary"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/rawjson"
)

// A Message passes between a program and its worker.
type Message struct {
	// Head is a small struct as JSON.
	Head jsontext.Value
	// Body is the large part, such as a response. It is passed on without being parsed.
	Body []byte
	// CanWait lets a reply be held for some milliseconds, so that one write wakes the worker for several.
	CanWait bool
}

// NewMessage returns a message whose head is a struct that can be written as JSON.
func NewMessage(head any, body []byte) Message {
	return Message{Head: rawjson.MustMarshal(head), Body: body}
}

// Decode reads the head into the struct that [NewMessage] was given.
func (m Message) Decode(head any) error { return json.Unmarshal(m.Head, head, rawjson.Lenient()) }

// A frameKind says what a message is for.
type frameKind byte

const (
	// startFrame gives a worker a job, and resultFrame or errorFrame ends it.
	startFrame frameKind = iota
	resultFrame
	errorFrame
	// talkFrame is any message in between, in either direction.
	talkFrame
)

// A frame is a message on a pipe: its kind, three 64-bit numbers, its head and its body.
type frame struct {
	kind frameKind
	// memory is the limit of the job that a startFrame begins.
	memory int64
	Message
}

// write leaves the frame in the buffer. A failure shows when that is flushed.
func (f frame) write(w *bufio.Writer) {
	prefix := append(w.AvailableBuffer(), byte(f.kind))
	for _, n := range [...]int64{f.memory, int64(len(f.Head)), int64(len(f.Body))} {
		prefix = binary.LittleEndian.AppendUint64(prefix, uint64(n))
	}
	for _, part := range [...][]byte{prefix, f.Head, f.Body} {
		_, _ = w.Write(part)
	}
}

func readFrame(r *bufio.Reader) (frame, error) {
	var prefix [1 + 3*8]byte
	if _, err := io.ReadFull(r, prefix[:]); err != nil {
		return frame{}, err
	}
	number := func(i int) int64 { return int64(binary.LittleEndian.Uint64(prefix[1+8*i:])) }
	f := frame{kind: frameKind(prefix[0]), memory: number(0)}
	data := make([]byte, number(1)+number(2))
	_, err := io.ReadFull(r, data)
	f.Head = data[:number(1)]
	if number(2) > 0 {
		f.Body = data[number(1):]
	}
	return f, err
}
