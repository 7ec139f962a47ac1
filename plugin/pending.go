package plugin

import (
	"dsh-repeat-guard/hooks"
)

// GaveUp implements hooks.Bridge.
func (s *server) GaveUp(hooks.Record, bool) {}
