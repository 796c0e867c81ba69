package mcpserver

import "testing"

func TestGCPercentAddsBoundedHeadroom(t *testing.T) {
	for _, goroutines := range []int{0, 10, 1000, 100_000} {
		for live := uint64(1); live < 1<<32; live *= 2 {
			percent := gcPercent(live, goroutines)
			if room := live * uint64(percent) / 100; percent < 100 || room > max(live, maxHeadroom) {
				t.Errorf("%d bytes, %d goroutines: GOGC=%d", live, goroutines, percent)
			}
		}
	}
	if small, large := gcPercent(1<<20, 10), gcPercent(16<<20, 10); small != 400 || large != 100 {
		t.Errorf("GOGC=%d for a small heap and %d for a large one", small, large)
	}
}
