package runner

import (
	"errors"
	"fmt"
)

// Errors that are due to the environment. Match them with [errors.Is].
var (
	ErrMissingCLI = errors.New("a CLI is not installed")
	ErrNoBridge   = errors.New("the bridge could not be fetched, built or started")
)

// A classifiedError has the message of its error, and matches class.
type classifiedError struct {
	error
	class error
}

func (e classifiedError) Is(target error) bool { return target == e.class }

// WrapNoBridge returns an error with the message of err that matches [ErrNoBridge].
func WrapNoBridge(err error) error { return classifiedError{err, ErrNoBridge} }

func recoverInto(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic: %v", cause)
	}
}
