package informer

import (
	"sync"
	"syscall/js"
)

// yield returns in a later task of the browser. A sleep would not do: it may be
// over before the other goroutines are idle, and hidden tabs stretch it to a second.
func yield() {
	turns, port := turnstile()
	port.Call("postMessage", nil)
	<-turns
}

var turnstile = sync.OnceValues(func() (<-chan struct{}, js.Value) {
	turns, channel := make(chan struct{}), js.Global().Get("MessageChannel").New()
	// Never released: it lives as long as the page. Each message has a goroutine waiting for it.
	channel.Get("port1").Set("onmessage", js.FuncOf(func(js.Value, []js.Value) any {
		turns <- struct{}{}
		return nil
	}))
	return turns, channel.Get("port2")
})
