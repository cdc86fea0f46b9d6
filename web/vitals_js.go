package main

import (
	"runtime"
	"syscall/js"
	_ "unsafe" // For go:linkname.
)

// unreleased is the only record of which js.Funcs are alive, and has no public reader.
//
//go:linkname unreleased syscall/js.funcs
var unreleased map[uint32]func(js.Value, []js.Value) any

// berth.vitals(), in the browser's console or in a test, collects the garbage and tells what the program still holds.
func init() {
	js.Global().Get("berth").Set("vitals", js.FuncOf(func(js.Value, []js.Value) any {
		runtime.GC()
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		return map[string]any{"goroutines": runtime.NumGoroutine(), "funcs": len(unreleased), "heap": memory.HeapAlloc}
	}))
}
