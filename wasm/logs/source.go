package logs

// Source is the log of one container.
type Source struct {
	Pod, Container string
}
