package promise

import (
	"context"
	"errors"
	"syscall/js"
)

// Await blocks until a promise settles or ctx ends. It must not be called from
// an event handler, which would stop the event loop that it waits for.
func Await(ctx context.Context, p js.Value) (js.Value, error) {
	type outcome struct {
		value js.Value
		err   error
	}
	settled := make(chan outcome, 1)
	var resolve, reject js.Func
	settle := func(o outcome) any {
		resolve.Release()
		reject.Release()
		settled <- o
		return nil
	}
	resolve = js.FuncOf(func(_ js.Value, args []js.Value) any { return settle(outcome{value: args[0]}) })
	reject = js.FuncOf(func(_ js.Value, args []js.Value) any { return settle(outcome{err: toError(args[0])}) })
	p.Call("then", resolve, reject)

	select {
	case o := <-settled:
		return o.value, o.err
	case <-ctx.Done():
		return js.Undefined(), context.Cause(ctx)
	}
}

// Try runs calls that may throw, and returns the exception as an error.
func Try(calls func()) (err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case js.Error:
			err = toError(thrown.Value)
		default:
			panic(thrown)
		}
	}()
	calls()
	return nil
}

func toError(reason js.Value) error {
	if reason.Type() == js.TypeObject && reason.Get("message").Type() == js.TypeString {
		return errors.New(reason.Get("message").String())
	}
	return errors.New(js.Global().Call("String", reason).String())
}
