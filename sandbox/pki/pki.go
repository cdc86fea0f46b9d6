// Package pki makes the sandbox's keys and certificates.
package pki

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"time"
)

// Authority is a certificate authority that lasts across restarts.
type Authority struct {
	// Pair is the authority's own certificate and key.
	Pair
	dir  string
	cert *x509.Certificate
	key  crypto.Signer
}

// Pair is a certificate and its key, in PEM and as files.
type Pair struct {
	Cert, Key         []byte
	CertFile, KeyFile string
}

// Open reads the authority of that name from dir, making it first if need be.
func Open(dir, name string) (*Authority, error) {
	a := &Authority{dir: dir, Pair: pairIn(dir, name)}
	var err error
	if a.key, err = key(a.KeyFile, newECDSA); err != nil {
		return nil, err
	}
	a.Cert, err = readOrMake(a.CertFile, func() ([]byte, error) {
		self := template(pkix.Name{CommonName: "berth-sandbox-" + name})
		self.IsCA, self.KeyUsage, self.ExtKeyUsage = true, x509.KeyUsageCertSign|x509.KeyUsageDigitalSignature, nil
		der, err := x509.CreateCertificate(rand.Reader, self, self, a.key.Public(), a.key)
		return encode("CERTIFICATE", der), err
	})
	if err != nil {
		return nil, err
	}
	if a.cert, err = x509.ParseCertificate(decode(a.Cert)); err != nil {
		return nil, fmt.Errorf("reading %s: %w", a.CertFile, err)
	}
	return a, nil
}

// Issue makes a certificate for a client with the given subject, which also
// serves the given hosts. Its files are called name.crt and name.key.
func (a *Authority) Issue(name string, subject pkix.Name, hosts ...string) (Pair, error) {
	p := pairIn(a.dir, name)
	private, err := key(p.KeyFile, newECDSA)
	if err != nil {
		return p, err
	}
	cert := template(subject)
	for _, host := range hosts {
		if ip := net.ParseIP(host); ip != nil {
			cert.IPAddresses = append(cert.IPAddresses, ip)
		} else {
			cert.DNSNames = append(cert.DNSNames, host)
		}
	}
	der, err := x509.CreateCertificate(rand.Reader, cert, a.cert, private.Public(), a.key)
	if err != nil {
		return p, err
	}
	p.Cert = encode("CERTIFICATE", der)
	if p.Key, err = os.ReadFile(p.KeyFile); err != nil {
		return p, err
	}
	return p, os.WriteFile(p.CertFile, p.Cert, 0o600)
}

// SigningKey reads the RSA key at path, making it first if need be.
func SigningKey(path string) (*rsa.PrivateKey, error) {
	signer, err := key(path, func() (any, error) { return rsa.GenerateKey(rand.Reader, 2048) })
	if err != nil {
		return nil, err
	}
	private, ok := signer.(*rsa.PrivateKey)
	if !ok {
		return nil, fmt.Errorf("%s is not an RSA key", path)
	}
	return private, nil
}

func pairIn(dir, name string) Pair {
	return Pair{CertFile: filepath.Join(dir, name+".crt"), KeyFile: filepath.Join(dir, name+".key")}
}

func template(subject pkix.Name) *x509.Certificate {
	now := time.Now()
	return &x509.Certificate{
		Subject: subject, NotBefore: now.Add(-time.Hour), NotAfter: now.AddDate(10, 0, 0), BasicConstraintsValid: true,
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth, x509.ExtKeyUsageServerAuth},
	}
}

func newECDSA() (any, error) { return ecdsa.GenerateKey(elliptic.P256(), rand.Reader) }

func key(path string, generate func() (any, error)) (crypto.Signer, error) {
	text, err := readOrMake(path, func() ([]byte, error) {
		private, err := generate()
		if err != nil {
			return nil, err
		}
		der, err := x509.MarshalPKCS8PrivateKey(private)
		return encode("PRIVATE KEY", der), err
	})
	if err != nil {
		return nil, err
	}
	private, _ := x509.ParsePKCS8PrivateKey(decode(text))
	signer, ok := private.(crypto.Signer)
	if !ok {
		return nil, fmt.Errorf("%s holds no private key", path)
	}
	return signer, nil
}

// readOrMake renames a new file into place, so that a crash leaves no half of one.
func readOrMake(path string, make func() ([]byte, error)) ([]byte, error) {
	data, err := os.ReadFile(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return data, err
	}
	if data, err = make(); err != nil {
		return nil, err
	}
	if err := os.WriteFile(path+".new", data, 0o600); err != nil {
		return nil, err
	}
	return data, os.Rename(path+".new", path)
}

func encode(kind string, der []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})
}

func decode(text []byte) []byte {
	if block, _ := pem.Decode(text); block != nil {
		return block.Bytes
	}
	return nil
}
