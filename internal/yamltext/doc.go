// Package yamltext reads YAML as people type and paste it, and says where things are in the text.
//
// What a text means is decided by sigs.k8s.io/yaml, as it is for kubectl: see [Read]. That reader
// keeps no positions and gives up at the first mistake, so a second, forgiving one finds the
// text's shape: [Outline] never fails, and serves markers, completion ([CursorAt]) and edits that
// keep comments ([Set]).
package yamltext
