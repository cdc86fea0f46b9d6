package verify

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"k8s.io/client-go/rest"
)

// checkCORS asks the API server about origins. Its patterns are regular expressions,
// so a plain address also admits lookalikes. direct says that the console calls it from the browser.
func (v *verifier) checkCORS(ctx context.Context, console *url.URL, direct bool) {
	strangers := []string{"https://other.invalid", "null"}
	if suffix := v.in.Info.DomainSuffix; suffix != "" {
		strangers = append(strangers, "https://tenant."+suffix, "http://tenant."+suffix)
	}
	fix := "In the API server's --cors-allowed-origins, anchor each pattern at both ends and escape its dots."
	if console != nil {
		fix = fmt.Sprintf("Set the API server's --cors-allowed-origins to ^%s$.", regexp.QuoteMeta(origin(console)))
		strangers = append(strangers, lookalikes(console)...)
	}
	if console != nil && direct {
		allowed, err := v.allowsOrigin(ctx, origin(console))
		if err == nil && !allowed {
			err = fmt.Errorf("the API server does not allow %s", origin(console))
		}
		v.check(ctx, "CORS", "the console may call the API server", err, fix)
	}
	var errs error
	for _, stranger := range strangers {
		allowed, err := v.allowsOrigin(ctx, stranger)
		if allowed {
			err = fmt.Errorf("the API server allows %s", stranger)
		}
		errs = errors.Join(errs, err)
	}
	v.check(ctx, "CORS", "no other site may call the API server", errs, fix)
}

// lookalikes are the origins that a careless pattern for console would admit too.
func lookalikes(console *url.URL) []string {
	scheme, host := console.Scheme+"://", console.Host
	list := []string{scheme + host + ".other.invalid", scheme + "x" + host, scheme + "tenant." + host}
	if strings.Contains(host, ".") {
		list = append(list, scheme+strings.Replace(host, ".", "x", 1))
	}
	// Every port of one's own machine is one's own.
	if name := console.Hostname(); name != "localhost" && name != "127.0.0.1" {
		list = append(list, scheme+name+":1")
	}
	if console.Scheme == "https" {
		list = append(list, "http://"+host)
	}
	return list
}

func (v *verifier) allowsOrigin(ctx context.Context, origin string) (bool, error) {
	c, err := rest.HTTPClientFor(v.config)
	if err != nil {
		return false, err
	}
	address := v.admin.Discovery().RESTClient().Get().AbsPath("/version").URL()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return false, err
	}
	request.Header.Set("Origin", origin)
	response, err := c.Do(request)
	if err != nil {
		return false, err
	}
	defer response.Body.Close()
	return response.Header.Get("Access-Control-Allow-Origin") != "", nil
}
