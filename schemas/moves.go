package schemas

// MovedTo returns the address to which a chain of moved blocks moves address, or else address.
func (c *Config) MovedTo(address string) string {
	for range c.Moves {
		for _, move := range c.Moves {
			if move.From == address {
				address = move.To
			}
		}
	}
	return address
}
