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

const bareDownload = `async () => {
	const start = performance.now();
	await (await fetch(berth.asset("app.wasm"), { cache: "no-store" })).blob();
	return performance.now() - start;
}`

// BenchmarkFirstView times a signed-in visit from its navigation to ten pod rows, at 50 Mbit/s and 20 ms.
func BenchmarkFirstView(b *testing.B) {
	c := sandboxtest.Shared(b)
	tenant := c.Tenant(b)
	path := "/ns/" + harness.PodFarm(b, c, tenant, 10) + "/pods"
	link := &measure.Link{BitsPerSecond: 50e6, RoundTrip: 20 * time.Millisecond}
	p := harness.Open(b, harness.Serve(b, c, harness.Options{Wrap: link.Wrap}))
	p.Goto(path)
	p.SignIn(tenant.Name, tenant.Password)
	p.Rod.MustEvalOnNewDocument(awaitTenRows)
	elapsed := func(function string) time.Duration { return time.Duration(p.Eval(function).Num() * 1e6) }
	visit := func() time.Duration {
		measure.Settle(b)
		p.Goto(path)
		p.WaitFor(`() => !!window.tenRows`)
		return elapsed(`() => tenRows`)
	}
	var frame, wasm []time.Duration
	cold := measure.Repeat(7, func() time.Duration {
		if err := (proto.NetworkClearBrowserCache{}).Call(p.Rod); err != nil {
			b.Fatal(err)
		}
		took := visit()
		frame = append(frame, elapsed(`() => performance.getEntriesByType("paint")[0].startTime`))
		wasm = append(wasm, elapsed(`() => performance.getEntriesByType("resource").find(r => r.name.includes("assets/app-")).responseEnd`))
		return took
	})
	measure.Ratio(b, "frame painted", measure.Median(frame), "the wasm's arrival", measure.Median(wasm), 1)
	measure.Time(b, "10 pod rows, cold", cold, 900*time.Millisecond)
	measure.Time(b, "10 pod rows, warm", measure.Repeat(7, visit), 500*time.Millisecond)
	b.Logf("a bare download of the wasm takes %v", measure.Repeat(3, func() time.Duration { return elapsed(bareDownload) }))
}
