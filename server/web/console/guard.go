package console

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/weirdb/weir/sql"
)

// headers keep the page to its own files, out of other pages' frames, and from ever parsing a string as HTML or script.
var headers = map[string]string{
	"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'",
	"Cross-Origin-Resource-Policy": "same-origin",
	"X-Content-Type-Options":       "nosniff",
	"Referrer-Policy":              "same-origin",
	"Cache-Control":                "no-store",
}

var (
	errForeignPage = refusal{http.StatusForbidden, sql.Errorf(sql.InsufficientPrivilege, "the request does not come from the console's own page").
			WithHint("A proxy has to pass on the Host and Origin headers as they are.")}
	errClearPassword = sql.Errorf(sql.InvalidAuthorizationSpecification, "the console takes no password over plain HTTP from another machine").
				WithHint("Give the server a TLS certificate and use https, or reach it as localhost through an SSH tunnel.")
)

// ServeHTTP implements http.Handler.
func (c *Console) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range headers {
		w.Header().Set(name, value)
	}
	if host := hostOf(r); !c.knowsHost(host) {
		const advice = "The console does not answer to the name %q. Use the server's IP address, or list the name under console.hosts in the deployment file."
		http.Error(w, fmt.Sprintf(advice, host), http.StatusMisdirectedRequest)
		return
	}
	c.mux.ServeHTTP(w, r)
}

func hostOf(r *http.Request) string { return plainHost((&url.URL{Host: r.Host}).Hostname()) }

func plainHost(name string) string { return strings.ToLower(strings.TrimSuffix(name, ".")) }

func peerOf(r *http.Request) netip.AddrPort {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr) // The zero value is not loopback.
	return peer
}

// knowsHost is false of a name that a stranger could point at this server, to make a page of theirs the console's origin.
func (c *Console) knowsHost(host string) bool {
	_, notAddress := netip.ParseAddr(host)
	return notAddress == nil || host == "localhost" ||
		slices.ContainsFunc(c.Hosts, func(known string) bool { return host != "" && plainHost(known) == host }) ||
		c.Certificate != nil && c.Certificate.Leaf.VerifyHostname(host) == nil
}

// checkOrigin refuses a request that another page has made. Browsers give each POST its page's origin.
func (r *request) checkOrigin() error {
	if r.fromSecurePage() || r.TLS == nil && r.Header.Get("Origin") == "http://"+r.Host {
		return nil
	}
	return errForeignPage
}

// fromSecurePage is true also if TLS ends at a proxy.
func (r *request) fromSecurePage() bool { return r.Header.Get("Origin") == "https://"+r.Host }

// toLoopback reports whether the browser has asked for its own machine. A tunnel or a container's port may lie behind that.
func (r *request) toLoopback() bool {
	host := hostOf(r.Request)
	address, _ := netip.ParseAddr(host)
	return host == "localhost" || address.IsLoopback()
}
