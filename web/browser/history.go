package browser

import "github.com/maxence-charriere/go-app/v10/pkg/app"

// locationEvent tells of an address changed by script, for which browsers send no event.
const locationEvent = "berth:location"

// Navigate shows another page of the console. Use it instead of go-app's
// Context.Navigate, which goes by its own record of the address.
func Navigate(url string) { changeLocation("pushState", url) }

// Replace is Navigate without a new entry in the history.
func Replace(url string) { changeLocation("replaceState", url) }

func changeLocation(method, url string) {
	window := app.Window()
	if url == window.Get("location").Get("href").String() {
		return
	}
	window.Get("history").Call(method, nil, "", url)
	window.Call("dispatchEvent", window.Get("Event").New(locationEvent))
}

// OnLocation calls changed after each change of the address.
func OnLocation(changed func()) (stop func()) {
	handle := func(app.Event) { changed() }
	stopPop, stopPush := Listen(app.Window(), "popstate", handle), Listen(app.Window(), locationEvent, handle)
	return func() { stopPop(); stopPush() }
}

// FollowLinks takes navigation over from go-app: a plain click on a link for
// which inside holds calls Navigate, and the browser handles all others.
func FollowLinks(inside func(url string) bool) (stop func()) {
	app.Window().Set("onclick", nil)
	app.Window().Set("onpopstate", nil)
	return Listen(app.Window(), "click", func(e app.Event) {
		for _, reason := range []string{"defaultPrevented", "ctrlKey", "metaKey", "shiftKey", "altKey"} {
			if e.Get(reason).Truthy() {
				return
			}
		}
		link := e.Get("target").Call("closest", "a[href]:not([target], [download], [href^='#'])")
		if !link.Truthy() {
			return
		}
		if url := link.Get("href"); url.Type() == app.TypeString && inside(url.String()) {
			e.PreventDefault()
			Navigate(url.String())
		}
	})
}
