package helmwasm

import "berth/helmwasm/internal/charts"

// UseKeyGenerator has templates take their RSA keys, in PKCS #8, from generate.
// In WebAssembly Go takes seconds to make one, so a chart with a few certificates
// could reach the render limit. Where generate fails, Go makes the key after all.
// Call it once, before any operation.
func UseKeyGenerator(generate func(bits int) ([]byte, error)) { charts.UseKeyGenerator(generate) }
