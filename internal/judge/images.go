package judge

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"berth/internal/i18n"
	"berth/internal/plaintext"
	"berth/internal/workerapi"
)

// checkImages finds the names that no registry could serve. The API server takes any text, and only the node says no.
func (h *hearing) checkImages() {
	for _, o := range h.objects {
		spec := "spec"
		if path, ok := templatePaths[o.kind]; ok {
			spec = path + ".spec"
		} else if o.kind != podKind {
			continue
		}
		for _, list := range []string{"initContainers", "containers"} {
			for i, container := range o.next.Get(spec + "." + list).Array() {
				h.checkImage(o, container.Get("image").Str, append(strings.Split(spec, "."), list, strconv.Itoa(i), "image"))
			}
		}
	}
}

func (h *hearing) checkImage(o *object, image string, field []string) {
	h.checked(workerapi.CheckImages)
	fault := ImageFault(image)
	// The API server refuses a pod without an image, and that is a finding already.
	if fault.IsZero() || image == "" {
		return
	}
	quoted := i18n.Quoted(plaintext.Clip(image, maxImageName))
	f := o.finding(workerapi.Problem, workerapi.CodeImage,
		i18n.M("{object} names the image {image}, which is not a valid name. {fault}", "object", o.ref, "image", quoted, "fault", fault))
	f.Field = field
	h.report.Add(f)
}

const maxImageName = 255

// imageGrammar is that of github.com/distribution/reference, by which the kubelet reads a name. That package would
// bring the hash functions into the page. The one group is the repository.
var imageGrammar = sync.OnceValue(func() *regexp.Regexp {
	const (
		label      = `[a-zA-Z0-9](?:[a-zA-Z0-9-]*[a-zA-Z0-9])?`
		registry   = `(?:` + label + `(?:\.` + label + `)*|\[[a-fA-F0-9:]+\])(?::[0-9]+)?`
		component  = `[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*`
		repository = component + `(?:/` + component + `)*`
		tag        = `\w[\w.-]{0,127}`
		digest     = `sha256:[a-f0-9]{64}|sha384:[a-f0-9]{96}|sha512:[a-f0-9]{128}`
	)
	return regexp.MustCompile(`^(?:` + registry + `/)?(` + repository + `)(?::` + tag + `)?(?:@(?:` + digest + `))?$`)
})

// ImageFault says why a text cannot name an image. It says nothing of one that can.
func ImageFault(image string) i18n.Message {
	const idLength = 64
	isID := len(image) == idLength && strings.Trim(image, "0123456789abcdef") == ""
	match := imageGrammar().FindStringSubmatch(image)
	switch {
	case match != nil && len(match[1]) > maxImageName:
		return i18n.M("A name has at most {limit} characters.", "limit", maxImageName)
	case isID:
		return i18n.M("That is the ID of an image on one machine. Write its name and tag.")
	case match != nil:
		return i18n.Message{}
	case strings.Contains(image, "://"):
		return i18n.M("That is a web address. Write only the name that docker pull takes, such as nginx:1.27.")
	case strings.ContainsAny(image, " \t\r\n"):
		return i18n.M("A name has no spaces.")
	case imageGrammar().MatchString(strings.ToLower(image)):
		return i18n.M("Only its tag may have capital letters.")
	case strings.HasSuffix(image, ":"):
		return i18n.M("The tag after the colon is missing.")
	}
	return i18n.M("Write it as name:tag or registry/name:tag, such as nginx:1.27.")
}
