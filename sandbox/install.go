package sandbox

import "context"

func (s *sandbox) startPlatform(context.Context) error { return nil }
