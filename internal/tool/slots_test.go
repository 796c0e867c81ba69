package tool

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/apishelf/apishelf/internal/fixture"
)

// queue has each caller ask for a slot in turn, and returns the list of those who have got one.
func queue(ctx context.Context, slots *Slots, callers ...string) *[]string {
	var served []string
	for _, caller := range callers {
		go func() {
			if slots.Take(ctx, caller) == nil {
				served = append(served, caller)
			}
		}()
		synctest.Wait()
	}
	return &served
}

func TestFreedSlotGoesToTheCallerWithTheFewest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slots := NewSlots(2, Share{Most: 2})
		served := queue(t.Context(), slots, "busy", "busy", "busy", "busy", "quiet")
		slots.Release("busy")
		synctest.Wait()
		if want := []string{"busy", "busy", "quiet"}; !slices.Equal(*served, want) {
			t.Errorf("served %v, want %v", *served, want)
		}
	})
}

func TestCallerStaysWithinItsShare(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slots := NewSlots(3, Share{Most: 1})
		served := queue(t.Context(), slots, "busy", "busy", "quiet")
		slots.Release("quiet")
		synctest.Wait()
		if want := []string{"busy", "quiet"}; !slices.Equal(*served, want) {
			t.Errorf("served %v, want %v", *served, want)
		}
	})
}

func TestEndedWaitTakesNoSlot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slots := NewSlots(1, Share{Most: 1})
		ctx, cancel := context.WithCancel(t.Context())
		queue(ctx, slots, "first", "leaving")
		cancel()
		slots.Release("first")
		synctest.Wait()
		if err := slots.Take(ctx, "late"); !errors.Is(err, context.Canceled) {
			t.Errorf("after the end: %v", err)
		}
		if err := slots.Take(t.Context(), "next"); err != nil {
			t.Error(err)
		}
	})
}

func TestAbandonedCallPassesOnItsSlot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slots := NewSlots(1, Share{Most: 1})
		var hasLeft atomic.Bool
		ctx := WithRequest(t.Context(), Request{IsAbandoned: hasLeft.Load})
		fixture.Check(t, slots.Take(ctx, "ann"))
		waited := make(chan error)
		go func() { waited <- slots.Take(ctx, "ann") }()
		synctest.Wait()
		hasLeft.Store(true)
		slots.Release("ann")
		if <-waited == nil || slots.Take(ctx, "ann") == nil {
			t.Fatal("an abandoned call got a slot")
		}
		if err := slots.Take(t.Context(), "bob"); err != nil {
			t.Error(err)
		}
	})
}

func TestReservedSlotsGoToNewCallers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slots := NewSlots(4, Share{Reserved: 2})
		served := queue(t.Context(), slots, "busy", "busy", "busy", "quiet", "quiet", "late")
		if want := []string{"busy", "busy", "quiet", "late"}; !slices.Equal(*served, want) {
			t.Errorf("served %v, want %v", *served, want)
		}
	})
}
