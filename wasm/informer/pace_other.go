//go:build !js

package informer

func yield() {}
