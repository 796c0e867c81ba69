package api

import "testing"

func TestShapeOfAMap(t *testing.T) {
	got := shapeOf([]byte(`{"days":{"2024-01-01":{"n":1},"2024-01-02":{"n":2},"2024-01-03":{"n":3},"2024-01-04":{"n":4}},"next":null}`))
	if want := "{days:{<2024-01-01|2024-01-02|2024-01-03|…>:{n:number}},next:null}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
