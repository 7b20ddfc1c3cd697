package puludriver

import (
	"context"
	"errors"
	"fmt"

	"github.com/pulumi/pulumi/pkg/v3/resource/plugin"

	"github.com/crosstest/crosstest/internal/guard"
	"github.com/crosstest/crosstest/puludriver/internal/nodejs"
	"github.com/crosstest/crosstest/puludriver/internal/program"
)

// IsNodeJSInstalled reports whether Options.NodeJS would work without downloading anything.
func IsNodeJSInstalled(ctx context.Context) bool { return nodejs.IsInstalled(ctx) }

// nodeRuntime runs the program as TypeScript, on the SDK that is generated from the provider's schema.
type nodeRuntime struct {
	plugin.LanguageRuntime
	host *host
}

func (r nodeRuntime) Run(_ context.Context, info plugin.RunInfo) (programError string, bail bool, err error) {
	// The engine does not recover from a panic on this goroutine.
	programError, err = guard.Call(context.WithoutCancel(r.host.ctx), 0, func(context.Context) (string, error) { return r.runProgram(info) })
	if err != nil {
		r.host.session.abort(err) // It is no failure of Pulumi's.
	}
	return programError, false, err
}

func (r nodeRuntime) runProgram(info plugin.RunInfo) (programError string, err error) {
	s := r.host.session
	source, err := r.host.program.RenderTypeScript(&r.host.expressions)
	if inexpressible, ok := errors.AsType[program.InexpressibleError](err); ok {
		return "", fmt.Errorf("the generated TypeScript program cannot express %s", string(inexpressible))
	} else if err != nil {
		return err.Error(), nil // as when the same error stops a program in Go
	}
	p := nodejs.Program{Source: source, PackageName: program.NodePackage, Version: s.pkg.Version, Schema: s.pkg.Schema}
	return s.node.Run(r.host.ctx, p, info)
}
