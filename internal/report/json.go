package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"path/filepath"

	"github.com/crosstest/crosstest/internal/campaign"
	"github.com/crosstest/crosstest/internal/compare"
)

type findingLine struct {
	ID               string                `json:"finding"`
	Title            string                `json:"title"`
	Severity         compare.Severity      `json:"severity,omitempty"`
	File             string                `json:"file"`
	Hits             int                   `json:"hits"`
	First            campaign.Hit          `json:"first"`
	Stage            campaign.Stage        `json:"stage"`
	Confirmation     campaign.Confirmation `json:"confirmation,omitempty"`
	NodeConfirmation campaign.Confirmation `json:"nodejs_confirmation,omitempty"`
}

type countsLine struct {
	campaign.Counts
	Findings   int  `json:"findings"`
	Unfinished bool `json:"unfinished,omitempty"`
}

// JSONLines returns one line for each finding, and a last line with the counts.
func JSONLines(directory *campaign.Directory) (_ []byte, err error) {
	var out bytes.Buffer
	c, encoder := newReportData(directory), json.NewEncoder(&out)
	for _, f := range c.Findings {
		err = errors.Join(err, encoder.Encode(findingLine{f.ID, f.Title(), f.Example.Severity, filepath.Join(c.dir, f.File()), f.Hits, f.First, f.Stage, f.Confirmation, f.NodeConfirmation}))
	}
	err = errors.Join(err, encoder.Encode(countsLine{c.Counts, len(c.Findings), c.IsUnfinished()}))
	return out.Bytes(), err
}
