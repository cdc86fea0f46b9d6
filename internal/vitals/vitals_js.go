package vitals

import (
	"runtime"
	"syscall/js"
	_ "unsafe" // For go:linkname.
)

// unreleased is the only record of which js.Funcs are alive, and has no public reader.
//
//go:linkname unreleased syscall/js.funcs
var unreleased map[uint32]func(js.Value, []js.Value) any

// Func returns a function for the browser's console, which collects the garbage and then counts.
func Func() js.Func {
	return js.FuncOf(func(js.Value, []js.Value) any {
		runtime.GC()
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		return map[string]any{"goroutines": runtime.NumGoroutine(), "funcs": len(unreleased), "heap": memory.HeapAlloc}
	})
}
