package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/crosstest/crosstest/internal/campaign"
)

// fuzzProgress draws a progress bar on a terminal, and otherwise logs a line every logInterval.
type fuzzProgress struct {
	log                    io.Writer
	bar                    *progressbar.ProgressBar
	duration               time.Duration
	startTime, lastLogTime time.Time
}

const logInterval = 10 * time.Second

func newFuzzProgress(log io.Writer, duration time.Duration) *fuzzProgress {
	p := &fuzzProgress{log: log, duration: duration, startTime: time.Now(), lastLogTime: time.Now()}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		p.bar = progressbar.NewOptions(100, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetWidth(8),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionSetRenderBlankState(true),
			progressbar.OptionShowDescriptionAtLineEnd(), progressbar.OptionClearOnFinish())
	}
	return p
}

func (p *fuzzProgress) show(s campaign.Status) {
	text := fmt.Sprintf("%d cases, %.0f per second, %d diverge, %d findings", s.Cases, s.Rate, s.Diverge, s.Findings)
	if s.TriageStatus != "" {
		text = fmt.Sprintf("%d cases, %d findings, %s", s.Cases, s.Findings, s.TriageStatus)
	}
	fraction := float64(s.Cases) / float64(max(s.Total, 1))
	if p.duration > 0 {
		fraction = time.Since(p.startTime).Seconds() / p.duration.Seconds()
	}
	if p.bar != nil {
		p.bar.Describe(text)
		_ = p.bar.Set(min(int(100*fraction), 99)) // A full bar would stop drawing.
	} else if time.Since(p.lastLogTime) >= logInterval {
		p.lastLogTime = time.Now()
		fmt.Fprintf(p.log, "%s: %s\n", time.Since(p.startTime).Round(time.Second), text)
	}
}

func (p *fuzzProgress) end() {
	if p.bar != nil {
		_ = p.bar.Finish()
	}
}
