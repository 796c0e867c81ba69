package rig

import (
	_ "embed"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
)

// FirstRow is in every response of the mock API, and so in every good answer to a call.
const FirstRow = "row-0"

// storeToken makes apishelf look for a credential in each response, as it does with a real API.
const storeToken = "bench-4f9a1c7e2d8b6053a1e4"

var (
	//go:embed rows.json
	rowsSpec []byte
	//go:embed store.json
	storeSpec []byte
)

func addRows(routes *http.ServeMux) {
	routes.Handle("/", &rowsAPI{mediaType: "application/json", start: "[", between: ",", end: "]"})
	routes.Handle("/stream/events", &rowsAPI{mediaType: "text/event-stream", start: "data: ", between: "\n\ndata: ", end: "\n\n"})
	routes.Handle("/stream/lines", &rowsAPI{mediaType: "application/x-ndjson", between: "\n", end: "\n"})
	routes.Handle("/stream/values", &rowsAPI{mediaType: "application/json", between: "\n", end: "\n"})
}

// rowsAPI answers with as many rows as the query's limit asks for, and at least one.
type rowsAPI struct {
	mediaType string
	// start, between and end are the text around the rows.
	start, between, end string

	bodies sync.Map // by number of rows, so that the API takes little from the servers beside it
}

func (a *rowsAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	limit, _ := strconv.Atoi(r.URL.Query().Get("limit"))
	stored, ok := a.bodies.Load(limit)
	if !ok {
		stored, _ = a.bodies.LoadOrStore(limit, a.body(max(limit, 1)))
	}
	body := stored.([]byte)
	w.Header().Set("Content-Type", a.mediaType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	_, _ = w.Write(body)
}

func (a *rowsAPI) body(count int) []byte {
	rows := make([]string, count)
	for i := range rows {
		rows[i] = fmt.Sprintf(`{"id":%d,"name":"row-%[1]d","note":"a remark of about the length that people write in such a field","labels":["a","b"]}`, i)
	}
	return []byte(a.start + strings.Join(rows, a.between) + a.end)
}
