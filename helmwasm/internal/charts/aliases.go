package charts

import (
	"fmt"
	"strings"

	yaml "go.yaml.in/yaml/v3"
)

// maxExpansion is how much text aliases may add to one YAML file. Helm's reader
// limits the number of nodes that they add, but not the nodes' size.
const maxExpansion = 16 << 20

// checkAliases refuses YAML whose aliases expand too far, without expanding them.
// Any other mistake is left for Helm's reader to name.
func checkAliases(text string) error {
	if !mayHaveAlias(text) {
		return nil
	}
	limit := len(text) + maxExpansion
	sizes := map[*yaml.Node]int{}
	var size func(*yaml.Node) int
	size = func(n *yaml.Node) int {
		if n.Alias != nil {
			return sizes[n.Alias]
		}
		total := len(n.Value) + 1
		for _, child := range n.Content {
			total = min(total+size(child), limit+1)
		}
		if n.Anchor != "" {
			sizes[n] = total
		}
		return total
	}
	total := 0
	for documents := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if documents.Decode(&document) != nil {
			return nil
		}
		if total += size(&document); total > limit {
			return fmt.Errorf("its YAML aliases expand to more than the limit of %d MiB", maxExpansion>>20)
		}
	}
}

// mayHaveAlias spares most files a second parse: an alias needs "*name" after "&name".
func mayHaveAlias(text string) bool {
	if strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
		return true // UTF-16
	}
	anchors := map[string]bool{}
	for {
		at := strings.IndexAny(text, "&*")
		if at < 0 {
			return false
		}
		mark, rest := text[at], text[at+1:]
		text = strings.TrimLeftFunc(rest, func(c rune) bool {
			return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '_' || c == '-'
		})
		switch name := rest[:len(rest)-len(text)]; {
		case name == "":
		case mark == '&':
			anchors[name] = true
		case anchors[name]:
			return true
		}
	}
}
