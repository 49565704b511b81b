package main

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/weirdb/weir/server"
)

func healthCommand() *cobra.Command {
	var address string
	var timeout time.Duration
	command := &cobra.Command{
		Use:   "health",
		Short: "Check that a server is ready",
		Long: `Ask a server's HTTP address whether it is ready. The status is 0 if so, and 1 if not.

It needs no password, and serves as the health check of a container.`,
		Example: "  weir health\n  until weir health --http 127.0.0.1:8080; do sleep 1; done",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			url, err := healthURL(cmp.Or(address, os.Getenv("WEIR_HTTP"), server.DefaultHTTP))
			if err != nil {
				return err
			}
			request, err := http.NewRequestWithContext(command.Context(), http.MethodGet, url, nil)
			if err != nil {
				return err
			}
			// Only the server itself can tell: no proxy, and no page that another program redirects to.
			direct := http.Client{Timeout: timeout, Transport: &http.Transport{},
				CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
			response, err := direct.Do(request)
			if err != nil {
				return err
			}
			defer response.Body.Close()
			if response.StatusCode != http.StatusOK {
				return fmt.Errorf("%s answers %s", url, response.Status)
			}
			fmt.Println("ok")
			return nil
		},
	}
	command.Flags().StringVar(&address, "http", "", "the server's HTTP `address` (default WEIR_HTTP, else "+server.DefaultHTTP+")")
	command.Flags().DurationVar(&timeout, "timeout", 3*time.Second, "how long to wait for the answer")
	return command
}

// healthURL takes an address as the server does. One that stands for all interfaces is reached on loopback.
func healthURL(address string) (string, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return "", fmt.Errorf("%q is not an address such as %s", address, server.DefaultHTTP)
	}
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	return "http://" + net.JoinHostPort(host, port) + "/healthz", nil
}
