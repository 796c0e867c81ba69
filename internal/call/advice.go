package call

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/apishelf/apishelf/internal/httpclient"
)

// advise adds the hints that a response calls for.
func (a *attempt) advise() {
	switch {
	case a.err != nil && isSuccess(a.status) && !a.op.Safe():
		a.hint("the write succeeded, so do not send it again; its response body is not shown: %v", a.err)
	case a.err != nil:
		a.hint("the response body is not shown: %v", a.err)
	}
	wait, _ := retryAfter(a.header, time.Now())
	switch refused := a.status == http.StatusUnauthorized || a.status == http.StatusForbidden; {
	case refused && !a.trusted:
		a.hint("no credential was sent to %s, since they go only to the origin that the API had at start-up", httpclient.OriginOf(a.final))
	case refused && a.Edit == nil:
		a.hint("%s", a.plan.Advice())
	case a.status/100 == 3 && a.header.Get("Location") != "" && !a.op.Safe():
		a.hint("the redirect was not followed: a write follows only 307 and 308, and never from https to http. "+
			"See the location header; %s", afterRedirect(a.status))
	case a.inDoubt():
		a.hint("outcome unknown: the write may have been applied despite this status; check before sending it again")
	case wait > a.Limits.longestWait() && !isSuccess(a.status):
		a.hint("not retried: the API asks for a wait of %s, which is more than %s (--timeout-ms)", wait.Round(time.Second), a.Limits.longestWait())
	case a.status == http.StatusNotFound && strings.Contains(a.request.Path, "%2F"):
		a.hint("a slash in a path value was sent as %%2F; if the API wants it as it is, start with --keep-slashes and the parameter's name")
	}
}

func afterRedirect(status int) string {
	if status == http.StatusSeeOther || status == http.StatusFound {
		return "the write may have been applied, so check before sending it again"
	}
	return "the operation has probably moved"
}

// explain words the error of a last attempt that got no response. Interrupted says that an earlier
// one may have been applied.
func (a *attempt) explain(interrupted bool) {
	switch {
	case a.status != 0:
		if interrupted && !isSuccess(a.status) && !a.inDoubt() {
			a.hint("an earlier attempt at this write was interrupted and may have been applied")
		}
	case a.inDoubt() || interrupted:
		a.err = fmt.Errorf("outcome unknown: %s %s was sent, but no answer came: %w. It may have been applied; check before sending it again",
			a.op.Method, withoutQuery(a.final), a.err)
	case !a.stopped:
		advice := ""
		if _, untrusted := errors.AsType[*tls.CertificateVerificationError](a.err); untrusted {
			advice = "; to trust a private authority, start with --ca-cert FILE"
		} else if !a.op.Safe() {
			advice = "; nothing was sent"
		}
		a.err = fmt.Errorf("%s %s failed: %w%s", a.op.Method, withoutQuery(a.final), a.err, advice)
	}
}
