package informer

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"berth/wasm/kube"
)

// maxFrame is far above the 3 MiB that an API server accepts in a request.
const maxFrame = 32 << 20

var errMalformed = errors.New("the server sent something that is not a Kubernetes object")

// event is one frame of a watch.
type event struct {
	kind            string // ADDED, MODIFIED, DELETED or BOOKMARK.
	items           []*Item
	columns         []Column
	resourceVersion string
}

// readFrame returns the next line of a watch. It returns io.EOF only between frames.
func readFrame(r *bufio.Reader) (string, error) {
	var frame strings.Builder
	for {
		part, err := r.ReadSlice('\n')
		if frame.Len()+len(part) > maxFrame {
			return "", fmt.Errorf("the server sent a watch event of more than %d MiB", maxFrame>>20)
		}
		frame.Write(part)
		blank := strings.TrimSpace(frame.String()) == ""
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case errors.Is(err, io.EOF) && blank:
			return "", io.EOF
		case errors.Is(err, io.EOF):
			return "", &kube.NetworkError{Err: io.ErrUnexpectedEOF}
		case err != nil:
			return "", &kube.NetworkError{Err: err}
		case blank:
			frame.Reset()
		default:
			return frame.String(), nil
		}
	}
}

// decodeEvent reads one frame. An ERROR frame becomes its *kube.StatusError.
func decodeEvent(q Query, frame string) (event, error) {
	if !gjson.Valid(frame) {
		return event{}, errMalformed
	}
	e, object := event{kind: gjson.Get(frame, "type").Str}, gjson.Get(frame, "object")
	if !object.IsObject() {
		return event{}, errMalformed
	}
	// The version outlives the frame, which it should not keep in memory.
	e.resourceVersion = strings.Clone(object.Get("metadata.resourceVersion").Str)
	switch e.kind {
	case "ERROR":
		return event{}, kube.ParseStatus(500, object.Raw)
	case "BOOKMARK":
		return e, nil
	case "ADDED", "MODIFIED", "DELETED":
	default:
		return event{}, errMalformed
	}
	var err error
	if object.Get("kind").Str == "Table" && q.Form == Table {
		e.columns = decodeColumns(object.Get("columnDefinitions"))
		e.items, err = decodeItems(q, object.Get("rows"), true)
	} else {
		var item *Item
		item, err = decodeItem(q, object.Raw, "")
		e.items = []*Item{item}
	}
	if err != nil {
		return event{}, err
	}
	if e.resourceVersion == "" && len(e.items) > 0 {
		e.resourceVersion = e.items[len(e.items)-1].resourceVersion
	}
	return e, nil
}

// decodePage reads the items of one page of a list.
func decodePage(q Query, page kube.Object) ([]*Item, []Column, error) {
	kind := page.Kind()
	if kind == "" || !strings.HasSuffix(strings.TrimSpace(string(page)), "}") {
		return nil, nil, errMalformed
	}
	if kind != "Table" {
		items, err := decodeItems(q, page.Get("items"), false)
		return items, nil, err
	}
	items, err := decodeItems(q, page.Get("rows"), true)
	return items, decodeColumns(page.Get("columnDefinitions")), err
}

func decodeItems(q Query, list gjson.Result, rows bool) (items []*Item, err error) {
	if !list.IsArray() {
		return nil, nil
	}
	pace := newPacer()
	list.ForEach(func(_, entry gjson.Result) bool {
		var item *Item
		if rows {
			item, err = decodeItem(q, entry.Get("object").Raw, entry.Get("cells").Raw)
		} else {
			item, err = decodeItem(q, entry.Raw, "")
		}
		items = append(items, item)
		pace.breathe()
		return err == nil
	})
	return items, err
}

// decodeItem copies what it keeps, so that no item holds its whole page in memory.
func decodeItem(q Query, raw, cells string) (*Item, error) {
	item := &Item{cells: strings.Clone(cells)}
	metadata := gjson.Get(raw, "metadata")
	if !metadata.IsObject() {
		return nil, errMalformed
	}
	before, after := raw, ""
	metadata.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "name":
			item.Name = value.Str
		case "namespace":
			item.Namespace = value.Str
		case "uid":
			item.UID = strings.Clone(value.Str)
		case "resourceVersion":
			item.resourceVersion = strings.Clone(value.Str)
		case "managedFields":
			if q.Name == "" && after == "" {
				before, after = cutMember(raw, key.Index, value.Index+len(value.Raw))
			}
		}
		return true
	})
	if item.Name == "" {
		return nil, errMalformed
	}
	var object strings.Builder
	object.Grow(len(before) + len(after))
	object.WriteString(before)
	object.WriteString(after)
	item.Object = kube.Object(object.String()).Typed(q.Resource)
	item.Key = strings.Clone(keyOf(item.Namespace, item.Name))
	item.Namespace, item.Name = item.Key[:len(item.Namespace)], item.Key[len(item.Key)-len(item.Name):]
	return item, nil
}

// cutMember returns the JSON on both sides of an object's member, less one comma.
func cutMember(raw string, start, end int) (before, after string) {
	const space = " \t\r\n"
	before, after = strings.TrimRight(raw[:start], space), strings.TrimLeft(raw[end:], space)
	if trimmed, ok := strings.CutSuffix(before, ","); ok {
		return trimmed, after
	}
	return before, strings.TrimPrefix(after, ",")
}

func decodeColumns(definitions gjson.Result) []Column {
	var columns []Column
	for _, c := range gjson.Parse(strings.Clone(definitions.Raw)).Array() {
		columns = append(columns, Column{
			Name: c.Get("name").Str, Description: c.Get("description").Str,
			Type: c.Get("type").Str, Format: c.Get("format").Str, Priority: int(c.Get("priority").Int()),
		})
	}
	return columns
}

// pacer breaks long work into slices. In wasm all goroutines share the browser's
// main thread, and only sleeping gives it back.
type pacer struct{ since time.Time }

const timeSlice = 20 * time.Millisecond

func newPacer() *pacer { return &pacer{since: time.Now()} }

func (p *pacer) breathe() {
	if time.Since(p.since) > timeSlice {
		time.Sleep(time.Millisecond)
		p.since = time.Now()
	}
}
