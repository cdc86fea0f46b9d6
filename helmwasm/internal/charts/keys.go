package charts

import (
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"reflect"
)

// UseKeyGenerator has Sprig's functions take their RSA keys from generate, which
// returns PKCS #8. Where it fails they make their own. Call it before any render.
func UseKeyGenerator(generate func(bits int) ([]byte, error)) {
	newKey := func(bits int) (string, bool) {
		der, err := generate(bits)
		if err != nil {
			return "", false
		}
		parsed, _ := x509.ParsePKCS8PrivateKey(der)
		key, ok := parsed.(*rsa.PrivateKey)
		if !ok {
			return "", false
		}
		return string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})), true
	}

	// The sizes are Sprig's.
	ownKey := sprigFuncs["genPrivateKey"].(func(string) string)
	sprigFuncs["genPrivateKey"] = func(kind string) string {
		if kind == "rsa" || kind == "" {
			if key, ok := newKey(4096); ok {
				return key
			}
		}
		return ownKey(kind)
	}
	// Each has a twin that takes the key last. Their certificate type is private, hence the reflection.
	for _, name := range []string{"genCA", "genSelfSignedCert", "genSignedCert"} {
		own, withKey := reflect.ValueOf(sprigFuncs[name]), reflect.ValueOf(sprigFuncs[name+"WithKey"])
		sprigFuncs[name] = reflect.MakeFunc(own.Type(), func(args []reflect.Value) []reflect.Value {
			if key, ok := newKey(2048); ok {
				return withKey.Call(append(args, reflect.ValueOf(key)))
			}
			return own.Call(args)
		}).Interface()
	}
}
