package deploy

import (
	"fmt"
	"math"
	"net"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// ParseSize reads a positive number of bytes, such as 4096, 500MB or 1.5GiB.
func ParseSize(text string) (int64, error) {
	size, err := humanize.ParseBytes(text)
	// The library drops commas, and would read "1,5GB" as 15GB.
	if err != nil || size == 0 || size > math.MaxInt64 || strings.Contains(text, ",") {
		return 0, fmt.Errorf("%q is not a size above zero, such as 256MiB or 2GB", text)
	}
	return int64(size), nil
}

// parseDuration reads Go's durations, and also a number of days.
func parseDuration(text string) (time.Duration, error) {
	spelled, scale := text, time.Duration(1)
	if days, ok := strings.CutSuffix(text, "d"); ok && strings.Trim(days, "0123456789.") == "" {
		spelled, scale = days+"h", 24
	}
	duration, err := time.ParseDuration(spelled)
	if err != nil || duration <= 0 || duration > math.MaxInt64/scale {
		return 0, fmt.Errorf("%q is not a duration above zero, such as 30s, 1h or 7d", text)
	}
	return duration * scale, nil
}

func parseCount(text string) (int64, error) {
	count, err := strconv.ParseInt(text, 10, 64)
	if err != nil || count <= 0 {
		return 0, fmt.Errorf("%q is not a whole number above zero", text)
	}
	return count, nil
}

func parseBool(text string) (bool, error) {
	value, err := strconv.ParseBool(strings.ToLower(text))
	if err != nil {
		return false, fmt.Errorf("%q is neither true nor false", text)
	}
	return value, nil
}

func parseAddress(text string) (string, error) {
	_, port, err := net.SplitHostPort(text)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	if err != nil {
		return "", fmt.Errorf("%q is not a host and port, such as 127.0.0.1:7432", text)
	}
	return text, nil
}

func (r *reader) parsePath(text string) (string, error) {
	if strings.ContainsRune(text, 0) {
		return "", fmt.Errorf("%q is not a path", text)
	}
	if filepath.IsAbs(text) {
		return filepath.Clean(text), nil
	}
	return filepath.Join(r.dir, text), nil
}
