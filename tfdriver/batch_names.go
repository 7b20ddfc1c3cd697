package tfdriver

import (
	"crypto/rand"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/crosstest/crosstest/schemas"
)

// marker starts every tag. It is random, so that no name, value or message of a case can contain a tag.
var marker = "xt" + strings.ToLower(rand.Text()[:8])

// Cases share one root module, so all their names get a tag: MARKER3x_ for the third case. Each
// resource also gets a type of its own, MARKER3r0x_disk, from which the provider derives the
// address that the protocol does not carry.
var (
	// sharedProvider serves every case that has no provider configuration and no functions.
	sharedProvider  = marker + "shared"
	tagPattern      = regexp.MustCompile(marker + `(\d+)(?:r\d+|p\d+)?x`)
	namePrefixes    = regexp.MustCompile(`(?:` + marker + `(?:\d+p\d+x|shared)_)?` + marker + `\d+(?:r\d+)?x_`)
	providerPattern = regexp.MustCompile(marker + `(?:\d+(?:p\d+)?x|shared)`)
)

const providerSource = "crosstest.invalid/test/"

func canShareProvider(p *schemas.Provider) bool { return p.Config == nil && len(p.Functions) == 0 }

// removeTags restores the case's own names in text.
func removeTags(text string) string {
	return providerPattern.ReplaceAllString(namePrefixes.ReplaceAllString(text, ""), schemas.ProviderName)
}

// findCaseIndex returns the case index in the first tag found in texts, or -1.
func findCaseIndex(texts ...string) int {
	for _, text := range texts {
		if found := tagPattern.FindStringSubmatch(text); found != nil {
			if index, err := strconv.Atoi(found[1]); err == nil {
				return index
			}
		}
	}
	return -1
}

// A namer tags one case's names in a batched run. A nil namer leaves names unchanged.
type namer struct {
	index int
	// config is the step's, for its moved blocks: an address and those it was moved from share a type.
	config *schemas.Config
	// shared is set when the case uses the shared provider.
	shared bool
	// types maps each address to its tagged type, and aliases lists the provider aliases in use.
	types   map[string]string
	aliases []string
}

func (n *namer) tag() string { return fmt.Sprintf("%s%dx", marker, n.index) }

// tagName tags the name of a local, variable, output or module declared in the module at prefix.
func (n *namer) tagName(prefix, name string) string {
	if n == nil || prefix != "" {
		return name
	}
	return n.tag() + "_" + name
}

func (n *namer) tagType(address string) string {
	a := schemas.ParseAddress(address)
	if n == nil {
		return a.Type
	}
	address = n.config.MovedTo(address)
	if n.types[address] == "" {
		n.types[address] = fmt.Sprintf("%s%dr%dx_%s", marker, n.index, len(n.types), a.Type)
		// OpenTofu requires the provider that an imported type's name implies, whichever the resource names.
		if n.config.Import(address) != nil {
			n.types[address] = n.tagProvider(n.getProviderAlias(address)) + "_" + n.types[address]
		}
	}
	return n.types[address]
}

func (n *namer) getProviderAlias(address string) string {
	for other, r := range n.config.AllResources() {
		if other == address {
			return r.ProviderAlias
		}
	}
	return ""
}

// tagReference returns the tagged form of an address that is relative to the module at prefix.
func (n *namer) tagReference(prefix, address string) string {
	a := schemas.ParseAddress(address)
	if a.Kind == schemas.ResourceKind {
		a.Type = n.tagType(prefix + address)
	}
	// Only the first segment is declared in the module at prefix.
	if modules := a.ModulePath(); len(modules) > 0 {
		outermost := modules[0]
		inner, _ := a.RelativeTo(outermost)
		outermost.Name = n.tagName(prefix, outermost.Name)
		return outermost.Join(inner).String()
	}
	if a.Kind != schemas.ResourceKind {
		a.Name = n.tagName(prefix, a.Name)
	}
	return a.String()
}

// tagProvider returns the provider's local name for alias. Terraform shares one configuration among all aliases of a
// reattached provider, so each alias becomes a separate provider.
func (n *namer) tagProvider(alias string) string {
	switch {
	case n == nil:
		return schemas.ProviderName
	case n.shared:
		return sharedProvider
	case !slices.Contains(n.aliases, alias):
		n.aliases = append(n.aliases, alias)
	}
	return fmt.Sprintf("%s%dp%dx", marker, n.index, slices.Index(n.aliases, alias))
}
