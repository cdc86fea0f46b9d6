package runner

import (
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"
)

const restartPause = time.Second

// Main is the child. It returns when its standard input closes.
func Main() error {
	// The cgroup namespace belongs to a thread, so one thread starts every program.
	runtime.LockOSThread()
	orders, events := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	var options Options
	if err := orders.Decode(&options); err != nil {
		return nil // The sandbox gave up, and says why itself.
	}
	if options.Isolation != nil {
		if err := isolate(*options.Isolation); err != nil {
			return events.Encode(event{Error: err.Error()})
		}
	}
	if err := events.Encode(event{}); err != nil {
		return err
	}
	c := &child{logs: options.Logs, events: events, wanted: map[string]Program{}, running: map[int]string{}, due: make(chan string)}
	c.serve(orders)
	return nil
}

type child struct {
	logs    string
	events  *json.Encoder
	wanted  map[string]Program
	running map[int]string
	// due gets the name of a program whose pause before a restart is over.
	due chan string
}

func (c *child) serve(decoder *json.Decoder) {
	deaths := make(chan os.Signal, 1)
	// A broken pipe must not end this process before its programs.
	signal.Notify(deaths, syscall.SIGCHLD, syscall.SIGPIPE)
	orders := make(chan order)
	go func() {
		defer close(orders)
		for {
			var o order
			if decoder.Decode(&o) != nil {
				return
			}
			orders <- o
		}
	}()
	for {
		select {
		case o, open := <-orders:
			switch {
			case !open:
				c.killAll()
				return
			case o.Start != nil:
				c.wanted[o.Start.Name] = *o.Start
				c.start(o.Start.Name)
			default:
				c.kill(o.Kill)
			}
		case name := <-c.due:
			c.start(name)
		case <-deaths:
			c.reap()
		}
	}
}

func (c *child) pidOf(name string) int {
	for pid, running := range c.running {
		if running == name {
			return pid
		}
	}
	return 0
}

func (c *child) start(name string) {
	p, wanted := c.wanted[name]
	if !wanted || c.pidOf(name) != 0 {
		return
	}
	pid, err := c.spawn(p)
	if err != nil {
		c.ended(name, err.Error())
		return
	}
	c.running[pid] = name
}

func (c *child) spawn(p Program) (int, error) {
	log, err := os.OpenFile(logPath(c.logs, p.Name), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return 0, err
	}
	defer log.Close()
	null, err := os.Open(os.DevNull)
	if err != nil {
		return 0, err
	}
	defer null.Close()
	return syscall.ForkExec(p.Args[0], p.Args, &syscall.ProcAttr{
		Dir: "/", Env: p.Env, Files: []uintptr{null.Fd(), log.Fd(), log.Fd()}, Sys: programAttributes(),
	})
}

func (c *child) kill(name string) {
	delete(c.wanted, name)
	if pid := c.pidOf(name); pid == 0 || syscall.Kill(pid, syscall.SIGKILL) != nil {
		c.ended(name, "")
	}
}

// killAll is abrupt, since the programs keep their state in etcd or can rebuild it.
func (c *child) killAll() {
	for pid := range c.running {
		if syscall.Kill(pid, syscall.SIGKILL) == nil {
			_, _ = syscall.Wait4(pid, nil, 0, nil) // Only the waiting matters.
		}
	}
}

// reap also collects the orphans that fall to process 1.
func (c *child) reap() {
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, syscall.WNOHANG, nil)
		if err != nil || pid <= 0 {
			return
		}
		name, ours := c.running[pid]
		if !ours {
			continue
		}
		delete(c.running, pid)
		switch {
		case status.Signaled():
			c.ended(name, status.Signal().String())
		case status.ExitStatus() != 0:
			c.ended(name, fmt.Sprint("exit status ", status.ExitStatus()))
		default:
			c.ended(name, "")
		}
	}
}

func (c *child) ended(name, failure string) {
	_ = c.events.Encode(event{Name: name, Error: failure}) // If the sandbox is gone, so is standard input.
	if p, wanted := c.wanted[name]; wanted && !p.Once {
		time.AfterFunc(restartPause, func() { c.due <- name })
	}
}
