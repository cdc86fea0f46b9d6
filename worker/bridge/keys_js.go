package bridge

import (
	"errors"
	"syscall/js"
)

// RSAKey has the browser make an RSA key, and returns it in PKCS #8.
func RSAKey(bits int) ([]byte, error) {
	subtle, bytes := js.Global().Get("crypto").Get("subtle"), js.Global().Get("Uint8Array")
	if subtle.IsUndefined() {
		return nil, errors.New("the browser makes keys only for a secure origin")
	}
	algorithm := map[string]any{"name": "RSASSA-PKCS1-v1_5", "hash": "SHA-256", "modulusLength": bits, "publicExponent": bytes.Call("of", 1, 0, 1)}
	pair, err := await(subtle.Call("generateKey", algorithm, true, []any{"sign", "verify"}))
	if err != nil {
		return nil, err
	}
	exported, err := await(subtle.Call("exportKey", "pkcs8", pair.Get("privateKey")))
	if err != nil {
		return nil, err
	}
	key := make([]byte, exported.Get("byteLength").Int())
	js.CopyBytesToGo(key, bytes.New(exported))
	return key, nil
}
