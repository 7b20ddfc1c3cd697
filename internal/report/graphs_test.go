package report

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/internal/campaign"
	"github.com/crosstest/crosstest/internal/runner"
	"github.com/crosstest/crosstest/schemas"
)

func TestOrderFindingHasBothGraphs(t *testing.T) {
	c, err := schemas.ReadFile("../../fixtures/cases/module-delete-order.hcl")
	require.NoError(t, err)
	c.Schedule = &schemas.Schedule{DependentsFirst: true}
	caseRunner, err := runner.New(t.Context(), runner.Options{})
	require.NoError(t, err)
	result := caseRunner.Run(t.Context(), c)
	require.NotEmpty(t, result.Findings, result.Details())

	visible := newReportData(writeStoredCampaign(t))
	visible.Findings[0].Example = campaign.NewExample(result, result.Causes()[0])
	page, err := visible.renderHTML()
	require.NoError(t, err)
	assert.Equal(t, 2, strings.Count(string(page), "<svg"))
	assert.Contains(t, string(page), "Pulumi lacks the dashed red edge from node.monitor to module.database.node.backup.")
}
