package call

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/apishelf/apishelf/internal/fetch/httpclient"
)

// advise adds the hints that a response calls for.
func (a *attempt) advise() {
	switch {
	case a.err != nil && isSuccess(a.status) && !a.op.Safe():
		a.hint("the write succeeded, so do not send it again; its response body is not shown: %v", a.err)
	case errors.Is(a.err, errTimeout) && isSuccess(a.status) && a.meter.done > 0 && a.meter.total < 0 && !a.meter.isDownload() && !a.transforms:
		a.hint("the response body is not shown: %v; if it is a log that goes on, %s keeps what has arrived",
			a.err, a.caller.Audience.Say(`"stream": {"seconds": N}`, "--seconds N"))
	case a.err != nil:
		a.hint("the response body is not shown: %v", a.err)
	}
	if a.garbled {
		a.hint("the body is not valid in its charset; each \uFFFD stands for bytes that were lost, so do not write those values back")
	}
	var limit rateLimit
	if !isSuccess(a.status) {
		limit = rateLimitIn(a.header, time.Now())
	}
	switch refused := httpclient.IsRefusal(a.status); {
	case a.endsOnWebPage():
		a.hint("the API redirected to a web page, %s; if that is not what the endpoint gives, the base URL (%s) or the credential is wrong",
			withoutQuery(a.final), a.setting("server-url"))
	case a.status == http.StatusNotModified:
		a.hint("not modified: the copy that the request named is still current")
	case a.isRateLimited() && limit.isQuotaUsedUp && !limit.hasWait:
		a.hint("not retried: the API's quota of requests is spent; call again later")
	case limit.wait > a.longestWait() && (a.isRateLimited() || httpclient.IsBusy(a.status)) && !a.isOutcomeUnknown():
		a.hint("not retried: the API's rate limit asks for a wait of %s; call again then", limit.wait.Round(time.Second))
	case a.isRateLimited():
		a.hint("the API's rate limit was reached, and nothing was done; call again later")
	case isSuccess(a.status) && !a.hasCredentials && a.body.Kind == JSON && a.plan.Sends():
		a.hint("%s answered without having been sent a credential, so private data may be missing; "+
			"if it is the API's own address, start with it as %s", httpclient.OriginOf(a.final), a.setting("server-url"))
	case refused && !a.hasCredentials:
		a.hint("no credential was sent to %s, since they go only to the origin that the API had at start-up", httpclient.OriginOf(a.final))
	case refused && a.EditRequest == nil:
		a.hint("%s", a.plan.Advice())
	case a.status/100 == 3 && a.header.Get("Location") != "" && !a.op.Safe():
		a.hint("the redirect was not followed: a write follows only 307 and 308, and never from https to http. "+
			"See the location header; %s", afterRedirect(a.status))
	case a.isOutcomeUnknown():
		a.hint("outcome unknown: the write may have been applied despite this status; check before sending it again")
	case a.status == http.StatusNotFound && strings.Contains(a.request.Path, "%2F"):
		a.hint("a slash in a path value was sent as %%2F; if the API wants it as it is, write a file's path into the endpoint itself, "+
			"or start with %s and the parameter's name", a.setting("keep-slashes"))
	}
}

func afterRedirect(status int) string {
	if status == http.StatusSeeOther || status == http.StatusFound {
		return "the write may have been applied, so check before sending it again"
	}
	return "the operation has probably moved"
}

// explain rewrites the error of the last attempt for the caller. Interrupted says that an earlier attempt may
// have been applied.
func (a *attempt) explain(interrupted bool) {
	a.out.IsUnknown = a.isOutcomeUnknown() || interrupted && !isSuccess(a.status)
	switch {
	case a.status != 0:
		if interrupted && !isSuccess(a.status) && !a.isOutcomeUnknown() {
			a.hint("an earlier attempt at this write was interrupted and may have been applied")
		}
	case a.isOutcomeUnknown() || interrupted:
		a.err = fmt.Errorf("outcome unknown: %s %s was sent, but no answer came: %w. It may have been applied; check before sending it again",
			a.op.Method, withoutQuery(a.final), a.err)
	case !a.isPermanent && a.sent > 0:
		advice := ""
		if httpclient.IsUntrusted(a.err) {
			advice = "; to trust a private authority, start with " + a.setting("ca-cert") + " and its PEM file"
		} else if !a.op.Safe() {
			advice = "; nothing was sent"
		}
		a.err = fmt.Errorf("%s %s failed: %w%s", a.op.Method, withoutQuery(a.final), a.err, advice)
	}
}
