package rank

import (
	"math"
	"slices"
	"testing"
)

func TestPackingLosesNothing(t *testing.T) {
	want := []occurrence{{}, {math.MaxUint32, math.MaxUint16, maxFields - 1, true}, {300, 4, 1, false}, {7, 1, 0, true}}
	if got := packed(nil).add(want).appendTo(nil); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
