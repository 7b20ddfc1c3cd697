package divergences_test

import (
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/divergences"
)

var writeDocs = flag.Bool("write-docs", false, "write docs/divergences.md")

const introduction = `<!-- Generated from divergences/entries by make docs. -->

# Known divergences

These are the %d differences between Terraform and the linked bridge that crosstest knows of. A finding that an entry
matches is reported as ` + "`known`" + ` and fails nothing. Each entry's file in [divergences/entries](../divergences/entries) holds its
exact match. To check the catalogue or to keep entries of your own, see [known.md](known.md).

Causes, severities and source locations are model-labelled. A source is the function that decides the behavior, in the versions of
the bridge and of Pulumi that go.mod pins.

%s`

func TestDocumentIsCurrent(t *testing.T) {
	const path = "../docs/divergences.md"
	expected := fmt.Sprintf(introduction, len(divergences.Bundled()), divergences.Bundled().Markdown())
	if *writeDocs {
		require.NoError(t, os.WriteFile(path, []byte(expected), 0o644))
	}
	actual, err := os.ReadFile(path)
	require.NoError(t, err)
	require.True(t, expected == string(actual), "run make docs") // The two texts would fill the screen.
}
