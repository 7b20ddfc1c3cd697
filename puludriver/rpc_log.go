package puludriver

import (
	"context"

	"github.com/crosstest/crosstest/internal/rpclog"
	"github.com/crosstest/crosstest/trace"
)

// drainRPCs returns the bridge's replies in the step that just ran, if Options.KeepRPCs is set. For the first
// step of a release that the case describes, they include the schema.
func (s *session) drainRPCs(ctx context.Context) ([]trace.RPC, error) {
	release := s.job.Releases[s.stepIndex]
	isFirstStep := s.stepIndex == 0 || s.job.Releases[s.stepIndex-1] != release
	if s.rpcs != nil && isFirstStep && !s.job.Live && s.pkg != nil && s.pkg.Release == release {
		conn, err := s.connect(ctx, s.findRelease(s.pkg.Version))
		if err != nil {
			return nil, err
		}
		rpclog.RequestSchema(ctx, conn)
	}
	return s.rpcs.Drain(), nil
}
