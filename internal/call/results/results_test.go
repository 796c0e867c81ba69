package results_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/call/results"
	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/tool"
)

func body(size int) jsontext.Value { return jsontext.Value(`"` + strings.Repeat("x", size-2) + `"`) }

func by(caller string) tool.Request { return tool.Request{Caller: caller} }

func holds(store *results.Store, caller, handle string) bool {
	_, err := store.Get(caller, handle)
	return err == nil
}

func TestResultsArePrivateAndExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := results.New(results.Options{TTL: time.Minute, MaxBytes: 1000})
		handle := store.Put(by("ann"), jsontext.Value(`[1]`))
		if got, err := store.Get("ann", handle); err != nil || string(got) != `[1]` {
			t.Errorf("got %s, %v", got, err)
		}
		if _, err := store.Get("bob", handle); err == nil || !strings.Contains(err.Error(), "unknown or expired handle") {
			t.Errorf("another caller got %v", err)
		}
		time.Sleep(time.Minute + time.Second)
		if holds(store, "ann", handle) {
			t.Error("the result outlived its time")
		}
	})
}

func TestBusyCallerPushesOutItsOwnResults(t *testing.T) {
	store := results.New(results.Options{TTL: time.Hour, MaxBytes: 1000})
	quiet, oldest := store.Put(by("ann"), body(100)), store.Put(by("bob"), body(400))
	store.Put(by("bob"), body(400))
	store.Put(by("bob"), body(400))
	if !holds(store, "ann", quiet) || holds(store, "bob", oldest) {
		t.Error("the wrong result was dropped")
	}
	if !holds(store, "bob", store.Put(by("bob"), body(5000))) {
		t.Error("the latest result was not kept")
	}
}

func TestBusyCallerLeavesOthersTheirResults(t *testing.T) {
	for name, c := range map[string]struct {
		quiet       []int
		busy, times int
	}{
		"by count":                    {[]int{40_000, 40_000}, 2, 1001},
		"by bytes":                    {[]int{10, 10, 10, 10}, 40_000, 3},
		"the new result counts":       {[]int{20_000, 20_000}, 35_000, 2},
		"an only result that is most": {[]int{80_000}, 5000, 5},
	} {
		store := results.New(results.Options{TTL: time.Hour, MaxBytes: 100_000})
		var quiet, busy []string
		for _, size := range c.quiet {
			quiet = append(quiet, store.Put(by("ann"), body(size)))
		}
		for i := range c.times {
			busy = append(busy, store.Put(by(fmt.Sprint("bob\x00link ", i)), body(c.busy)))
		}
		if !holds(store, "ann", quiet[0]) || holds(store, "bob\x00link 0", busy[0]) {
			t.Errorf("%s: the wrong result was dropped", name)
		}
	}
}

func TestHandlesAreShort(t *testing.T) {
	for pattern, cacheDir := range map[string]string{`^r\d{15}$`: "", `^r\d{27}$`: t.TempDir()} {
		handle := results.New(results.Options{TTL: time.Hour, MaxBytes: 1000, CacheDir: cacheDir}).Put(by("ann"), body(10))
		if !regexp.MustCompile(pattern).MatchString(handle) {
			t.Errorf("got %s, want %s", handle, pattern)
		}
	}
}

func sharing(t *testing.T) results.Options {
	return results.Options{TTL: time.Hour, MaxBytes: 1000, CacheDir: t.TempDir()}
}

func filesOf(opts results.Options) []string {
	return fixture.Must(filepath.Glob(filepath.Join(opts.CacheDir, "v*", "results", "*")))
}

func setAge(t *testing.T, file string, age time.Duration) {
	if err := os.Chtimes(file, time.Time{}, time.Now().Add(-age)); err != nil {
		t.Fatal(err)
	}
}

func TestReplicasShareThroughTheCacheFolder(t *testing.T) {
	opts := sharing(t)
	other := results.New(opts)
	handle := results.New(opts).Put(by("ann"), body(10))
	if got, _ := other.Get("ann", handle); string(got) != string(body(10)) || holds(other, "bob", handle) {
		t.Fatal("the result is not shared, or not private")
	}
	file := filesOf(opts)[0]
	sealed := fixture.Must(os.ReadFile(file))
	if stored := file + string(sealed); strings.Contains(stored, handle) || strings.Contains(stored, "xxxxxxxx") {
		t.Errorf("the disk holds %q", stored)
	}
	sealed[len(sealed)/2]++
	fixture.Write(t, file, string(sealed))
	if holds(other, "ann", handle) {
		t.Error("a damaged file was served")
	}
	sealed[len(sealed)/2]--
	fixture.Write(t, file, string(sealed))
	setAge(t, file, 2*opts.TTL)
	if holds(other, "ann", handle) {
		t.Error("an expired file was served")
	}
}

func TestBusyCallerPushesOutItsOwnFiles(t *testing.T) {
	opts := sharing(t)
	quiet := results.New(opts).Put(by("ann"), body(100))
	setAge(t, filesOf(opts)[0], time.Minute)
	for range 5 {
		results.New(opts).Put(by("bob"), body(400))
	}
	if !holds(results.New(opts), "ann", quiet) || len(filesOf(opts)) != 3 {
		t.Errorf("the folder holds %v", filesOf(opts))
	}
}

func TestFilesOfAStoppedProcessAreRemovedOnTime(t *testing.T) {
	t.Parallel()
	opts := sharing(t)
	stopped := results.New(opts)
	stopped.Put(by("ann"), body(10))
	due := filesOf(opts)[0]
	fresh := stopped.Put(by("ann"), body(10))
	setAge(t, due, opts.TTL-300*time.Millisecond)
	unencrypted := filepath.Join(filepath.Dir(due), strings.Repeat("0", 64))
	fixture.Write(t, unencrypted, "[1]")

	restarted := results.New(opts)
	fixture.Eventually(t, "the files going", func() bool { return len(filesOf(opts)) == 1 })
	if !holds(restarted, "ann", fresh) {
		t.Error("the result that has time left is gone")
	}
}
