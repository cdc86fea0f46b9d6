package runner

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const (
	cgroupRoot = "/sys/fs/cgroup"
	// cgroupRecord lists the cgroups made, for CleanUp to find after a crash.
	cgroupRecord = "cgroups"
)

// neededControllers are those without which the kubelet does not start.
var neededControllers = []string{"cpu", "cpuset", "memory", "pids"}

func isUnified() bool {
	var stat unix.Statfs_t
	return unix.Statfs(cgroupRoot, &stat) == nil && stat.Type == unix.CGROUP2_SUPER_MAGIC
}

// ownCgroups maps the controllers of each hierarchy, such as "cpu,cpuacct" or
// "name=systemd", to this process's place in it. Cgroup v2's key is empty.
func ownCgroups() (map[string]string, error) {
	text, err := os.ReadFile("/proc/self/cgroup")
	places := map[string]string{}
	for line := range strings.Lines(string(text)) {
		if fields := strings.SplitN(strings.TrimSpace(line), ":", 3); len(fields) == 3 {
			places[fields[1]] = fields[2]
		}
	}
	return places, err
}

func mountPoint(controllers string) string {
	return filepath.Join(cgroupRoot, strings.TrimPrefix(controllers, "name="))
}

// parentsV1 returns this process's own cgroup in each hierarchy.
func parentsV1(places map[string]string) (parents []string) {
	for controllers, place := range places {
		if controllers == "" {
			continue
		}
		// In a container the mount may show only the process's own part of the tree.
		for _, dir := range []string{filepath.Join(mountPoint(controllers), place), mountPoint(controllers)} {
			if _, err := os.Stat(filepath.Join(dir, "cgroup.procs")); err == nil {
				parents = append(parents, dir)
				break
			}
		}
	}
	return parents
}

// parentV2 returns the nearest cgroup, from place upwards, that hands the needed
// controllers to its children. One that holds processes, as place does, cannot.
// systemd turns a controller on only once a unit asks, so failing that they are
// turned on at the root, as any container runtime does.
func parentV2(root, place string) (string, error) {
	for dir := filepath.Join(root, place); strings.HasPrefix(dir, root); dir = filepath.Dir(dir) {
		text, _ := os.ReadFile(filepath.Join(dir, "cgroup.subtree_control"))
		handed := strings.Fields(string(text))
		if !slices.ContainsFunc(neededControllers, func(c string) bool { return !slices.Contains(handed, c) }) {
			return dir, nil
		}
	}
	if err := os.WriteFile(filepath.Join(root, "cgroup.subtree_control"), []byte("+"+strings.Join(neededControllers, " +")), 0); err != nil {
		return "", fmt.Errorf("turning on the controllers %s, which in a container needs --cgroupns=host: %w", strings.Join(neededControllers, ", "), err)
	}
	return root, nil
}

func cgroupName(root string) string { return fmt.Sprintf("berth-%.6x", sha256.Sum256([]byte(root))) }

// confine moves a process into new cgroups.
func confine(root string, pid int) error {
	places, err := ownCgroups()
	if err != nil {
		return err
	}
	dirs := parentsV1(places)
	if isUnified() {
		parent, err := parentV2(cgroupRoot, places[""])
		if err != nil {
			return err
		}
		dirs = []string{parent}
	}
	for i := range dirs {
		dirs[i] = filepath.Join(dirs[i], cgroupName(root))
	}
	if err := os.MkdirAll(root, 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(root, cgroupRecord), []byte(strings.Join(dirs, "\n")), 0o600); err != nil {
		return err
	}
	for _, dir := range dirs {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return err
		}
		// A whole cluster would otherwise weigh as much as one compiler beside it.
		settings := map[string][]byte{"cpu.shares": []byte("8192"), "cpu.weight": []byte("800")}
		for _, inherited := range []string{"cpuset.cpus", "cpuset.mems"} {
			settings[inherited], _ = os.ReadFile(filepath.Join(dir, "..", inherited))
		}
		settings["cgroup.procs"] = []byte(strconv.Itoa(pid))
		for _, name := range []string{"cpu.shares", "cpu.weight", "cpuset.cpus", "cpuset.mems", "cgroup.procs"} {
			path := filepath.Join(dir, name)
			if _, err := os.Stat(path); err != nil {
				continue // It belongs to another hierarchy, or to the other version.
			}
			if err := os.WriteFile(path, settings[name], 0); err != nil {
				return err
			}
		}
	}
	return nil
}

// mountCgroups mounts the cgroups afresh, so that the sandbox's own is their root.
func mountCgroups(m *mounter, unified bool) {
	if unified {
		m.mount("cgroup2", cgroupRoot, "cgroup2", 0, "")
		if m.err == nil {
			m.err = delegate(cgroupRoot)
		}
		return
	}
	places, err := ownCgroups()
	m.err = errors.Join(m.err, err)
	m.mount("tmpfs", cgroupRoot, "tmpfs", 0, "mode=755")
	for controllers := range places {
		switch dir := mountPoint(controllers); {
		case controllers == "":
		case strings.HasPrefix(controllers, "name="):
			m.mount("cgroup", m.mkdir(dir), "cgroup", 0, "none,"+controllers)
		default:
			m.mount("cgroup", m.mkdir(dir), "cgroup", 0, controllers)
			for _, one := range strings.Split(controllers, ",") {
				if one != controllers && m.err == nil {
					m.err = os.Symlink(dir, mountPoint(one))
				}
			}
		}
	}
}

// delegate moves this process to a leaf, so that root may hand its controllers on.
func delegate(root string) error {
	leaf := filepath.Join(root, "init")
	if err := os.MkdirAll(leaf, 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(leaf, "cgroup.procs"), []byte("0"), 0); err != nil {
		return err
	}
	available, err := os.ReadFile(filepath.Join(root, "cgroup.controllers"))
	if err != nil {
		return err
	}
	for _, controller := range strings.Fields(string(available)) {
		if err := os.WriteFile(filepath.Join(root, "cgroup.subtree_control"), []byte("+"+controller), 0); err != nil {
			return err
		}
	}
	return nil
}

// CleanUp removes the cgroups that were made for an Isolation with this Root.
func CleanUp(root string) error {
	record := filepath.Join(root, cgroupRecord)
	text, err := os.ReadFile(record)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	// The kernel takes a moment to end the processes of a namespace.
	deadline := time.Now().Add(time.Minute)
	for _, dir := range strings.Split(string(text), "\n") {
		if filepath.Base(dir) != cgroupName(root) {
			continue // A copied folder lists the cgroups of its original.
		}
		for err := removeCgroup(dir); err != nil; err = removeCgroup(dir) {
			if !errors.Is(err, unix.EBUSY) || time.Now().After(deadline) {
				return fmt.Errorf("removing the sandbox's cgroup: %w", err)
			}
			time.Sleep(50 * time.Millisecond)
		}
	}
	return os.Remove(record)
}

func removeCgroup(dir string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if entry.IsDir() {
			if err := removeCgroup(filepath.Join(dir, entry.Name())); err != nil {
				return err
			}
		}
	}
	return os.NewSyscallError("rmdir "+dir, unix.Rmdir(dir))
}
