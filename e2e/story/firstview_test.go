package story

import (
	"testing"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"berth/e2e/harness"
	"berth/e2e/measure"
	"berth/sandbox/sandboxtest"
)

const awaitTenRows = `window.tenRows = new Promise(done => {
	const look = () => document.querySelectorAll("tr[data-row]").length === 10 ? done(performance.now()) : requestAnimationFrame(look);
	look();
})`

// BenchmarkFirstView times a signed-in visit from its navigation to ten pod rows, at 50 Mbit/s and 20 ms.
func BenchmarkFirstView(b *testing.B) {
	c := sandboxtest.Shared(b)
	tenant := c.Tenant(b)
	path := "/ns/" + harness.PodFarm(b, c, tenant, 10) + "/pods"
	p := harness.SignedIn(b, c, tenant, path)
	p.Rod.MustEvalOnNewDocument(awaitTenRows)
	call := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	call(proto.NetworkEnable{}.Call(p.Rod))
	call(proto.NetworkEmulateNetworkConditions{Latency: 20, DownloadThroughput: 50e6 / 8, UploadThroughput: 50e6 / 8}.Call(p.Rod))
	visit := func() time.Duration {
		p.Goto(path)
		p.WaitFor(`() => !!window.tenRows`)
		return time.Duration(p.Eval(`() => tenRows`).Num() * 1e6)
	}
	var frame []time.Duration
	cold := measure.Repeat(5, func() time.Duration {
		call(proto.NetworkClearBrowserCache{}.Call(p.Rod))
		took := visit()
		frame = append(frame, time.Duration(p.Eval(`() => performance.getEntriesByType("paint")[0].startTime`).Num()*1e6))
		return took
	})
	wasm := p.Eval(`() => performance.getEntriesByType("resource").find(r => r.name.includes("assets/app-")).responseEnd`).Num()
	measure.Ratio(b, "frame painted", measure.Median(frame), "the wasm's arrival", time.Duration(wasm*1e6), 1)
	measure.Time(b, "10 pod rows, cold", cold, 900*time.Millisecond)
	measure.Time(b, "10 pod rows, warm", measure.Repeat(5, visit), 500*time.Millisecond)
}
