package call

import (
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/apishelf/apishelf/internal/text/lazy"
)

// A rateLimit is what a response says about when to call again.
type rateLimit struct {
	// hasWait says that wait is the API's own figure.
	hasWait bool
	wait    time.Duration
	// isQuotaUsedUp says that no request is left of a quota.
	isQuotaUsedUp bool
}

// isRateLimited reports whether the API refused a request for coming too soon. Some say so with a 403.
func (a *attempt) isRateLimited() bool {
	if a.status != http.StatusForbidden {
		return a.status == http.StatusTooManyRequests
	}
	return rateLimitIn(a.header, time.Now()) != rateLimit{}
}

// The fields of a RateLimit header, as in `"default";r=0;t=30` or `remaining=0, reset=30`.
var (
	noneRemaining = lazy.Regexp(`\b(r|remaining)=0\b`)
	requestsLeft  = lazy.Regexp(`\b(?:r|remaining)=(\d+)`)
	secondsLeft   = lazy.Regexp(`\b(?:t|reset)=(\d+)`)
)

// rateLimitIn reads Retry-After, or else the reset time of a quota that is used up.
func rateLimitIn(header http.Header, now time.Time) rateLimit {
	var p rateLimit
	for name := range header {
		value := header.Get(name)
		var reset string
		switch {
		case strings.Contains(name, "Remaining") && isAboutQuota(strings.ToLower(name)) && (value == "0" || value == "0.0"):
			reset = header.Get(strings.Replace(name, "Remaining", "Reset", 1))
		case name == "Ratelimit" && noneRemaining().MatchString(value):
			if found := secondsLeft().FindStringSubmatch(value); found != nil {
				reset = found[1]
			}
		default:
			continue
		}
		p.isQuotaUsedUp = true
		if wait, ok := timeUntil(reset, now); ok {
			p.hasWait = true
			p.wait = max(p.wait, wait)
		}
	}
	if wait, ok := timeUntil(header.Get("Retry-After"), now); ok {
		p.hasWait = true
		p.wait = wait
	}
	return p
}

// hasPlentyOfQuota reports whether headers, by their names in lower case, count what is left of a quota, and
// each count is over a tenth of its limit. A count that comes without a limit must be over 20.
func hasPlentyOfQuota(headers map[string]string) bool {
	const fewWithoutLimit = 20
	isCounted := false
	for name, value := range headers {
		var counts []string
		few := float64(fewWithoutLimit)
		if name == "ratelimit" {
			for _, found := range requestsLeft().FindAllStringSubmatch(value, -1) {
				counts = append(counts, found[1])
			}
		} else if isAboutQuota(name) && strings.Contains(name, "remaining") {
			counts = []string{value}
			if limit, err := strconv.ParseFloat(headers[strings.Replace(name, "remaining", "limit", 1)], 64); err == nil {
				few = max(limit/10, 1)
			}
		}
		for _, count := range counts {
			if left, err := strconv.ParseFloat(count, 64); err != nil || left <= few {
				return false
			}
			isCounted = true
		}
	}
	return isCounted
}

// timeUntil reads a moment in the ways that APIs write one: seconds from now, Unix time in seconds or
// milliseconds, a duration such as 6m0s, or a date.
func timeUntil(value string, now time.Time) (time.Duration, bool) {
	const unixSeconds, unixMilliseconds = 1e9, 1e12 // Both are in 2001, and no wait is that long.
	const year = 365 * 24 * 60 * 60                 // More would overflow.
	if n, err := strconv.ParseFloat(value, 64); err == nil && n >= 0 {
		if n > unixMilliseconds {
			n /= 1000
		}
		if n > unixSeconds {
			n -= float64(now.Unix())
		}
		return time.Duration(max(0, min(n, year)) * float64(time.Second)), true
	}
	if wait, err := time.ParseDuration(value); err == nil {
		return max(wait, 0), true
	}
	date, err := http.ParseTime(value)
	if err != nil {
		date, err = time.Parse(time.RFC3339, value)
	}
	return max(date.Sub(now), 0), err == nil
}
