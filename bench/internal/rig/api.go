package rig

import (
	_ "embed"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"sync"
)

// FirstRow is in every response of the mock API, and so in every good answer to a call.
const FirstRow = "row-0"

//go:embed rows.json
var rowsSpec []byte

// rowsAPI answers with as many rows as the query's limit asks for, and at least one.
type rowsAPI struct {
	bodies sync.Map // by number of rows, so that the API takes little from the servers beside it
}

func (a *rowsAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	limit, _ := strconv.Atoi(r.URL.Query().Get("limit"))
	stored, ok := a.bodies.Load(limit)
	if !ok {
		stored, _ = a.bodies.LoadOrStore(limit, rows(max(limit, 1)))
	}
	body := stored.([]byte)
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	_, _ = w.Write(body)
}

func rows(count int) []byte {
	body := []byte("[")
	for i := range count {
		body = fmt.Appendf(body, `{"id":%d,"name":"row-%[1]d","note":"a remark of about the length that people write in such a field","labels":["a","b"]},`, i)
	}
	body[len(body)-1] = ']'
	return body
}
