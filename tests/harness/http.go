package harness

import (
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
)

// Get fetches a path from the server's HTTP address.
func (s *Server) Get(t testing.TB, path string) (status int, body string) {
	t.Helper()
	response, err := http.Get("http://" + s.HTTPAddress + path)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, string(content)
}

// Metric returns the value of a series, named as /metrics prints it, with its labels.
func (s *Server) Metric(t testing.TB, series string) float64 {
	t.Helper()
	_, body := s.Get(t, "/metrics")
	_, rest, _ := strings.Cut(body, "\n"+series+" ")
	text, _, _ := strings.Cut(rest, "\n")
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		t.Fatalf("/metrics has no %s", series)
	}
	return value
}
