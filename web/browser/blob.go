package browser

import (
	"context"
	"io"
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"
)

// blobChunk is how much crosses between Go and the browser at once.
const blobChunk = 1 << 20

// Blob gathers a large download outside wasm, whose memory never shrinks. The zero value is empty.
type Blob struct {
	parts   []any
	pending []byte
}

// Write implements io.Writer.
func (b *Blob) Write(p []byte) (int, error) {
	if b.pending = append(b.pending, p...); len(b.pending) >= blobChunk {
		b.flush()
	}
	return len(p), nil
}

func (b *Blob) flush() {
	b.parts = append(b.parts, app.Window().Get("Blob").New([]any{Bytes(b.pending)}))
	b.pending = b.pending[:0]
}

// Save offers what was written to the person as a file.
func (b *Blob) Save(filename string) {
	b.flush()
	window := app.Window()
	url := window.Get("URL").Call("createObjectURL", window.Get("Blob").New(b.parts, map[string]any{"type": "application/octet-stream"}))
	link := Document().Call("createElement", "a")
	link.Set("href", url)
	link.Set("download", filename)
	link.Call("click")
	// The download starts a little after the click.
	time.AfterFunc(time.Minute, func() { window.Get("URL").Call("revokeObjectURL", url) })
}

// Bytes copies data into a Uint8Array.
func Bytes(data []byte) app.Value {
	array := app.Window().Get("Uint8Array").New(len(data))
	app.CopyBytesToJS(array, data)
	return array
}

// FileReader reads a File piece by piece. Its Read blocks.
func FileReader(ctx context.Context, file app.Value) io.Reader {
	return &fileReader{ctx: ctx, file: file}
}

type fileReader struct {
	ctx    context.Context
	file   app.Value
	offset int
}

func (r *fileReader) Read(p []byte) (int, error) {
	buffer, err := Await(r.ctx, r.file.Call("slice", r.offset, r.offset+len(p)).Call("arrayBuffer"))
	if err != nil {
		return 0, err
	}
	n := app.CopyBytesToGo(p, app.Window().Get("Uint8Array").New(buffer))
	if r.offset += n; n == 0 && len(p) > 0 {
		return 0, io.EOF
	}
	return n, nil
}
