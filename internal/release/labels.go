package release

import (
	"strconv"
	"strings"

	"berth/internal/i18n"
)

const (
	// SecretType is the type of a Secret that holds a record.
	SecretType = "helm.sh/release.v1"
	// DataKey is that Secret's only key.
	DataKey = "release"
	// Selector selects the Secrets of all releases in a namespace.
	Selector = "owner=helm"
	// MaxNameLength leaves room for suffixes within a DNS label.
	MaxNameLength = 53
)

// Helm stores neither subcharts nor where a chart came from, so Berth notes the
// archive in custom labels, which the CLI preserves. The CLI also carries them
// over to a different chart: they only tell which archive to compare with the record.
const (
	// LabelSource is [SourceCatalogue] or [SourceUpload].
	LabelSource = "berth.dev/chart-source"
	// LabelDigest is the [ShortDigest] of the archive.
	LabelDigest = "berth.dev/chart-digest"

	SourceCatalogue = "catalogue"
	SourceUpload    = "upload"
)

// ShortDigest cuts a hex SHA-256, with or without "sha256:", to fit a label.
func ShortDigest(digest string) string {
	digest = strings.ToLower(strings.TrimPrefix(digest, "sha256:"))
	return digest[:min(len(digest), 40)]
}

// OriginLabels returns the custom labels that note an archive's origin.
func OriginLabels(source, digest string) map[string]string {
	return map[string]string{LabelSource: source, LabelDigest: ShortDigest(digest)}
}

// SecretName names the Secret of one revision.
func SecretName(name string, revision int) string {
	return "sh.helm.release.v1." + name + ".v" + strconv.Itoa(revision)
}

// SelectorFor selects the Secrets of one release, whose name must be valid.
func SelectorFor(name string) string { return Selector + ",name=" + name }

// Ref is what a Secret's labels say about its record.
type Ref struct {
	Name     string
	Revision int
	Status   Status
}

// FromLabels reads a Secret's labels. It reports false if they are not Helm's.
func FromLabels(labels map[string]string) (Ref, bool) {
	revision, err := strconv.Atoi(labels["version"])
	if err != nil || revision < 1 || labels["owner"] != "helm" || labels["name"] == "" {
		return Ref{}, false
	}
	return Ref{Name: labels["name"], Revision: revision, Status: Status(labels["status"])}, true
}

// SecretLabels returns the labels of the record's Secret, but for its time stamp.
func (r *Record) SecretLabels() map[string]string {
	labels := CustomLabels(r.Labels)
	labels["owner"] = "helm"
	labels["name"] = r.Name
	labels["status"] = string(r.Info.Status)
	labels["version"] = strconv.Itoa(r.Version)
	return labels
}

// ReservedLabel reports whether Helm keeps the label for itself.
func ReservedLabel(key string) bool {
	switch key {
	case "owner", "name", "status", "version", "createdAt", "modifiedAt":
		return true
	}
	return false
}

// CustomLabels returns a copy of labels without the reserved ones.
func CustomLabels(labels map[string]string) map[string]string {
	custom := map[string]string{}
	for key, value := range labels {
		if !ReservedLabel(key) {
			custom[key] = value
		}
	}
	return custom
}

// ValidateName says, in a sentence for the user, why Helm would refuse a release name.
func ValidateName(name string) error {
	if name == "" {
		return i18n.Error("A release needs a name.")
	}
	for part := range strings.SplitSeq(name, ".") {
		for _, c := range part {
			if (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '-' {
				return i18n.Error("A name takes only lower-case letters, digits, hyphens and dots, not {character}.",
					"character", i18n.Quoted(string(c)))
			}
		}
		if part == "" || part[0] == '-' || part[len(part)-1] == '-' {
			return i18n.Error("A name, and each part of it between dots, must start and end with a letter or digit.")
		}
	}
	if len(name) > MaxNameLength {
		return i18n.Error("A name has at most {limit} characters, and this one has {length}.",
			"limit", MaxNameLength, "length", len(name))
	}
	return nil
}
