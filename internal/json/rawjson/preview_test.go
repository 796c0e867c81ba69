package rawjson

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

func TestPreview(t *testing.T) {
	long := strings.Repeat("é", 500)
	numbers := "[" + strings.Repeat("1234567890, ", 999) + "0]"
	for _, c := range []struct {
		name, value string
		budget      int
		want        string
	}{
		{"fits", `{ "b": [1, 2], "a": 1.10 }`, 60, `{"b":[1,2],"a":1.10}`},
		{"array", numbers, 85, `[1234567890,1234567890,"… 998 more items (1000 in all)"]`},
		{"string", `"` + long + `"`, 56, `"` + long[:26] + `… (500 characters in all)"`},
		{"keys after a long value", `{"items":` + numbers + `,"next":"b"}`, 140, `{"items":["… 1000 more items (1000 in all)"],"next":"b"}`},
		{"text like a note", `["… 5 more items (10 in all)",` + numbers[1:], 95, `["… 5 more items (10 in all\u0029","… 1000 more items (1001 in all)"]`},
		{"wide", `{` + strings.Repeat(`"key":1,`, 99) + `"z":1}`, 75, `{"key":1,"key":1,"…":"98 more keys (100 in all)"}`},
	} {
		got, cut := Preview(Compact([]byte(c.value)), c.budget)
		if string(got) != c.want || cut != (c.name != "fits") {
			t.Errorf("%s: got %s, %v\nwant %s", c.name, got, cut, c.want)
		}
	}
}

func TestPreviewFitsEveryBudget(t *testing.T) {
	for _, value := range []string{
		strings.Repeat(`{"a":[`, 400) + "1" + strings.Repeat("]}", 400),
		strings.Repeat("[", 5000) + strings.Repeat("]", 5000),
		`["` + strings.Repeat(`\ud83d\ude00\n日`, 300) + `",` + strings.Repeat("9", 900) + `]`,
		`{"` + strings.Repeat("k", 900) + `":1,"b":2}`,
		"[" + strings.Repeat(`{"id":1,"text":"`+strings.Repeat("x", 300)+`","tags":["a","b"]},`, 50) + "null]",
	} {
		for budget := minPreview; budget < 2500; budget += 23 {
			if got, _ := Preview([]byte(value), budget); len(got) > budget || !got.IsValid() {
				t.Fatalf("budget %d: %d characters: %s", budget, len(got), got)
			}
		}
	}
}

func TestClipStrings(t *testing.T) {
	got, cut := ClipStrings(jsontext.Value(`{"a long key":["abc","a\ud83d\ude00\"de"]}`), 3)
	if want := `{"a long key":["abc","a\ud83d\ude00\"… (5 characters in all)"]}`; string(got) != want || !cut {
		t.Errorf("got %s, want %s", got, want)
	}
}
