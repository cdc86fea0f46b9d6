package measure

import (
	"fmt"
	"os"
	"testing"
	"time"
)

// Settle waits until the machine is nearly idle, since a set-up, or the deletion of
// the last benchmark's objects, goes on in the cluster after its calls have returned.
// Off Linux it does nothing.
func Settle(b *testing.B) {
	const patience, window, idleShare = 2 * time.Minute, time.Second, 0.85
	for start := time.Now(); time.Since(start) < patience; {
		idleBefore, allBefore := cpuTicks()
		time.Sleep(window)
		if idle, all := cpuTicks(); idle-idleBefore >= idleShare*(all-allBefore) {
			return
		}
	}
	fmt.Printf("%s: the machine is busy with something else, which the next figures include\n", b.Name())
}

func cpuTicks() (idle, all float64) {
	stat, _ := os.ReadFile("/proc/stat")
	var user, nice, system float64
	_, _ = fmt.Sscanf(string(stat), "cpu %f %f %f %f", &user, &nice, &system, &idle)
	return idle, user + nice + system + idle
}
