//go:build !linux

package subprocess

import "os/exec"

func configureProcessGroup(*exec.Cmd) {}

func killOrphans(*exec.Cmd) {}
