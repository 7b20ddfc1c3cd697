package runner

// ListToolVersions returns the names and versions of the bridge and the Terraform CLI in use.
func (r *Runner) ListToolVersions() ([]string, error) {
	terraform, err := r.terraform.Version()
	versions := []string{"bridge " + r.Bridge(), terraform}
	if r.from != nil {
		versions = append(versions, "upgrades from bridge "+r.from.source.String())
	}
	return versions, err
}

// GetCheckoutBuildID returns an ID of the compiled contents of a bridge checkout, or "" for a released bridge.
func (r *Runner) GetCheckoutBuildID() string {
	if r.otherBridge == nil {
		return ""
	}
	return r.otherBridge.BuildID()
}
