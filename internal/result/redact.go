package result

import (
	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/internal/redact"
)

// Redact returns a copy of the result without the secrets of mask. The tested case is unchanged.
func (r Result) Redact(mask *redact.Mask) Result {
	hidden := redact.Copy(mask, r)
	for i, f := range r.Findings {
		// These values are harness keywords, which a secret may happen to equal.
		if f.Aspect == compare.Action || f.Aspect == compare.Calls || f.Aspect == compare.Secrecy {
			hidden.Findings[i].Terraform, hidden.Findings[i].Pulumi = f.Terraform, f.Pulumi
		}
	}
	return hidden
}

// RedactWithCase is [Result.Redact] for the tested case too.
func (r Result) RedactWithCase(mask *redact.Mask) Result {
	r = r.Redact(mask)
	r.tested = redact.Copy(mask, r.tested)
	return r
}

// DeferRedaction returns the result with its secrets visible, and with the mask for [Result.WithoutSecrets].
func (r Result) DeferRedaction(mask *redact.Mask) Result {
	r.secrets = mask
	return r
}

// WithoutSecrets returns the result as it would be without Options.ShowSecrets.
func (r Result) WithoutSecrets() Result {
	mask := r.secrets
	if r.secrets = nil; mask == nil {
		return r
	}
	return r.RedactWithCase(mask)
}
