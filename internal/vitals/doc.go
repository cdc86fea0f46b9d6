// Package vitals tells what a wasm program still holds, so that leaks can be measured. It is empty outside js/wasm.
package vitals
