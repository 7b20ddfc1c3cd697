// Command server is the bridge process that package mutation builds against the instrumented bridge.
package main

import "github.com/crosstest/crosstest/internal/bridged"

func main() { bridged.Serve() }
