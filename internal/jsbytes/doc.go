// Package jsbytes copies bytes between Go and JavaScript. It is empty outside js/wasm.
package jsbytes
