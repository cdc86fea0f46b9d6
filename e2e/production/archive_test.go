package production

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"berth/e2e/harness"
)

func TestAnUnpackedArchiveRunsTheMainStoryWithNoCheckout(t *testing.T) {
	archive := os.Getenv("BERTH_ARCHIVE")
	if archive == "" {
		t.Skip("run `make dist`, and set BERTH_ARCHIVE to the absolute path of this machine's archive")
	}
	dir := t.TempDir()
	run(t, exec.Command("tar", "-xzf", archive, "-C", dir))
	berth := func(args ...string) string {
		cmd := exec.Command("./berth", append(args, "--dir", "state")...)
		cmd.Dir = dir
		for _, variable := range os.Environ() {
			if !strings.HasPrefix(variable, "BERTH_SITE=") {
				cmd.Env = append(cmd.Env, variable)
			}
		}
		return run(t, cmd)
	}
	t.Cleanup(func() { berth("sandbox", "down") })
	url := regexp.MustCompile(`http://localhost:\d+`).FindString(berth("sandbox", "up", "--detach", "--offline", "--port", "0"))
	mainStory(t, harness.Open(t, harness.Site{URL: url}), write(t, filepath.Join(dir, "admin"), berth("sandbox", "kubeconfig", "admin")))
}
