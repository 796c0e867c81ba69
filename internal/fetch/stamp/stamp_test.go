package stamp_test

import (
	"testing"
	"time"

	"github.com/apishelf/apishelf/internal/fetch/stamp"
)

func TestOnlyAnOldEnoughFileIsSettled(t *testing.T) {
	const ms = int64(time.Millisecond)
	taken := time.Unix(100, 0)
	for s, want := range map[stamp.Stamp]bool{
		{Modified: 1, Changed: 99_995 * ms}: false,
		{Modified: 1, Changed: 99_950 * ms}: true,
		{Modified: 99_995 * ms}:             false,
		{Changed: 99_000 * ms}:              false, // The file system has whole seconds.
		{Changed: 97_000 * ms}:              true,
		{Changed: 100_500 * ms}:             false,
	} {
		if got := s.IsSettled(taken); got != want {
			t.Errorf("%+v is settled: %t", s, got)
		}
	}
}
