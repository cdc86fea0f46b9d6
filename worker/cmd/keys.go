//go:build js

package main

import (
	"berth/helmwasm"
	"berth/worker/bridge"
)

func init() { helmwasm.UseKeyGenerator(bridge.RSAKey) }
