package runner

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCgroupV2ParentIsTheNearestThatHandsOnEveryController(t *testing.T) {
	const all, session = "cpuset cpu io memory pids\n", "/user.slice/user-1000.slice/session-2.scope"
	for _, c := range []struct {
		name, place string
		handed      map[string]string
		want        string
		turnsOn     bool
	}{
		{"a login under systemd", session, map[string]string{"": all, "user.slice": "memory pids\n"}, ".", false},
		{"a delegated slice", session, map[string]string{"": all, "user.slice": all}, "user.slice", false},
		{"a machine where no unit asked for cpuset", session, map[string]string{"": "memory pids\n"}, ".", true},
	} {
		t.Run(c.name, func(t *testing.T) {
			root := t.TempDir()
			if err := os.MkdirAll(filepath.Join(root, c.place), 0o755); err != nil {
				t.Fatal(err)
			}
			for dir, controllers := range c.handed {
				if err := os.WriteFile(filepath.Join(root, dir, "cgroup.subtree_control"), []byte(controllers), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			got, err := parentV2(root, c.place)
			if got != filepath.Join(root, c.want) {
				t.Errorf("got %q, %v; want %s", got, err, c.want)
			}
			if atRoot, _ := os.ReadFile(filepath.Join(root, "cgroup.subtree_control")); strings.Contains(string(atRoot), "+cpuset") != c.turnsOn {
				t.Errorf("the root was left with %q", atRoot)
			}
		})
	}
}
