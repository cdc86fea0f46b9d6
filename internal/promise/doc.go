// Package promise lets a goroutine wait for JavaScript. It is empty outside js/wasm.
package promise
