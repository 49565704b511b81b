package deploy

import (
	"crypto/tls"

	"github.com/goccy/go-yaml/ast"
)

// certificate reads the tls section, and the two PEM files that it names.
func (r *reader) certificate(section *ast.MappingValueNode) (*tls.Certificate, error) {
	var cert, key string
	err := r.fields(section.Value, map[string]field{"cert": scalar(r, &cert, r.parsePath), "key": scalar(r, &key, r.parsePath)})
	if err != nil {
		return nil, err
	}
	return r.keyPair(section, cert, key)
}

func (r *reader) keyPair(section *ast.MappingValueNode, cert, key string) (*tls.Certificate, error) {
	if cert == "" || key == "" {
		return nil, r.errorf(section.Key, "tls needs both cert and key")
	}
	pair, err := tls.LoadX509KeyPair(cert, key)
	if err != nil {
		return nil, r.errorf(section.Key, "cannot load the certificate and its key: %v", err)
	}
	return &pair, nil
}
