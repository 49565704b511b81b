package harness

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// Certificate writes a self-signed certificate for 127.0.0.1 and its key.
// It returns the certificate's path, and a deployment that turns on TLS with it.
func Certificate(t testing.TB) (path, deployment string) {
	t.Helper()
	must := func(data []byte, err error) []byte {
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(nil, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	template.Subject.CommonName = "weir"
	dir := t.TempDir()
	write := func(name, kind string, data []byte) string {
		path := filepath.Join(dir, name)
		must(nil, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: data}), 0o600))
		return path
	}
	path = write("server.crt", "CERTIFICATE", must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)))
	keyPath := write("server.key", "PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(key)))
	return path, fmt.Sprintf("tls: {cert: %q, key: %q}\n", path, keyPath)
}
