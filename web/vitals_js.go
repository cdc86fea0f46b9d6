package main

import (
	"syscall/js"

	"berth/internal/vitals"
)

func init() { js.Global().Get("berth").Set("vitals", vitals.Func()) }
