// Package jsfetch is the browser's fetch, for the page and the worker. It is empty outside js/wasm.
//
// net/http has a fetch too, but it heeds a context only until the headers have come,
// and closing one of its broken bodies leaves an error in the browser's console.
package jsfetch
