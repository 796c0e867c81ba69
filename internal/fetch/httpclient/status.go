package httpclient

import (
	"crypto/tls"
	"errors"
	"net/http"
)

// IsBusy reports whether a status says that the same request may succeed later.
func IsBusy(status int) bool {
	return status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
}

// IsRefusal reports whether a status says that the server wants a credential, or another one.
func IsRefusal(status int) bool {
	return status == http.StatusUnauthorized || status == http.StatusForbidden
}

// IsUntrusted reports whether a request failed because the server's certificate could not be verified.
func IsUntrusted(err error) bool {
	_, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return isUntrusted
}
