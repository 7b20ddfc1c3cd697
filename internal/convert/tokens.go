package convert

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/crosstest/crosstest/schemas"
)

// A token is a parsed Pulumi type token. The forms pkg:mod/name:Name, pkg:mod:Name and pkg:Name are equivalent.
type token struct{ packageName, module, name string }

func parseToken(text string) token {
	parts := strings.Split(text, ":")
	t := token{packageName: parts[0], name: parts[len(parts)-1]}
	if len(parts) == 3 {
		if t.module = parts[1]; strings.Contains(t.module, "/") && strings.EqualFold(path.Base(t.module), t.name) {
			t.module = path.Dir(t.module)
		}
	}
	if t.module == "index" {
		t.module = ""
	}
	return t
}

// A tokenResolver maps Pulumi tokens to the Terraform types of one provider.
type tokenResolver struct {
	provider *provider
	// mapping is nil if the user gave none.
	mapping   mapping
	overrides map[token]string
	used      *usage
	// packageName is the Pulumi package that bridges the provider, or "".
	packageName string
	// pascalNames has the name of each type in PascalCase, without and with the provider's prefix.
	pascalNames map[typeKey][2]string
	resolved    map[typeKey]string
}

func newTokenResolver(p *provider, names mapping, overrides map[string]string, used *usage) *tokenResolver {
	t := &tokenResolver{
		provider: p, mapping: names, used: used,
		overrides: map[token]string{}, pascalNames: map[typeKey][2]string{}, resolved: map[typeKey]string{},
	}
	for text, name := range overrides {
		t.overrides[parseToken(text)] = name
	}
	for key := range p.typeNames {
		_, unprefixed, _ := strings.Cut(key.name, "_")
		t.pascalNames[key] = [2]string{toPascalCase(unprefixed), toPascalCase(key.name)}
	}
	return t
}

func toPascalCase(name string) string {
	camel := toCamelCase(strings.NewReplacer("/", "_", "-", "_").Replace(name))
	return strings.ToUpper(camel[:min(len(camel), 1)]) + camel[min(len(camel), 1):]
}

// selectPackage selects the package with the provider's name, or else the package with the most resources that resemble
// the provider's types, as gcp does for google. It returns the number of those resources.
func (t *tokenResolver) selectPackage(providerAddresses []string) int {
	counts := map[string]int{}
	for key, count := range t.used.pulumiCounts {
		parsed := parseToken(key.name)
		isOtherProvider := slices.Contains(utilityProviders, parsed.packageName) || slices.ContainsFunc(providerAddresses, func(address string) bool {
			return path.Base(address) == parsed.packageName
		})
		if parsed.packageName == t.provider.name || t.provider.typeNames[typeKey{key.data, t.findExplicit(key)}] ||
			!isOtherProvider && !strings.HasSuffix(parsed.packageName, "-native") && len(slices.Concat(t.listCandidates(key)[:3]...)) > 0 {
			counts[parsed.packageName] += count
		}
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		if t.packageName != t.provider.name && (name == t.provider.name || counts[name] > counts[t.packageName]) {
			t.packageName = name
		}
	}
	return counts[t.packageName]
}

// findExplicit returns the type that the user's --type flag or mapping names for a token, or "".
func (t *tokenResolver) findExplicit(key typeKey) string {
	if name := t.overrides[parseToken(key.name)]; name != "" || t.mapping == nil {
		return name
	}
	return t.mapping.findTypeName(key)
}

var versionSuffixPattern = regexp.MustCompile(`V\d+$`)

// listCandidates returns the types that a token may stand for, in four tiers of decreasing confidence.
func (t *tokenResolver) listCandidates(key typeKey) [][]string {
	parsed := parseToken(key.name)
	name := toPascalCase(parsed.name)
	if key.data {
		name = strings.TrimPrefix(name, "Get")
	}
	qualified := toPascalCase(parsed.module) + name
	unversioned := versionSuffixPattern.ReplaceAllString(qualified, "")
	tiers := make([][]string, 4)
	for candidate, forms := range t.pascalNames {
		matches := []bool{
			slices.Contains(forms[:], qualified), // The bridge's default token strategies.
			strings.EqualFold(forms[0], qualified) || strings.EqualFold(forms[1], qualified),
			// aws:ec2:Vpc is aws_vpc, and aws:s3:BucketV2 is aws_s3_bucket.
			strings.EqualFold(forms[0], name) || strings.EqualFold(forms[1], name) || strings.EqualFold(forms[0], unversioned),
			// aws:rds:Instance is aws_db_instance, and aws:lb:LoadBalancer is aws_lb.
			name != "" && strings.HasSuffix(forms[1], name) || parsed.module != "" && strings.EqualFold(forms[0], parsed.module),
		}
		if tier := slices.Index(matches, true); tier >= 0 && candidate.data == key.data {
			tiers[tier] = append(tiers[tier], candidate.name)
		}
	}
	for _, tier := range tiers {
		slices.Sort(tier)
	}
	return tiers
}

// resolve returns the Terraform type for a token. isGuess is set if neither the default rules nor a mapping determine it.
func (t *tokenResolver) resolve(key typeKey) (name string, isGuess bool, err error) {
	if name := t.resolved[key]; name != "" {
		return name, false, nil
	}
	defer func() { t.resolved[key] = name }()
	if name := t.findExplicit(key); name != "" {
		return name, false, nil
	}
	tiers := t.listCandidates(key)
	candidates := tiers[0]
	if len(candidates) == 0 {
		candidates = tiers[1]
	}
	if declared := t.getDeclaredProperties(key); len(declared) > 0 {
		candidates = t.selectByProperties(key, declared, tiers)
	} else if isGuess = len(candidates) == 0; isGuess {
		if candidates = t.filterByInputs(key, tiers[2]); len(candidates) == 0 {
			candidates = t.filterByInputs(key, tiers[3])
		}
	}
	const advice = "pass --mapping, or --type %[1]s=NAME"
	switch similar := slices.Concat(tiers...); {
	case len(candidates) == 1:
		return candidates[0], isGuess, nil
	case len(candidates) > 1:
		return "", false, fmt.Errorf("the token %s is ambiguous; the candidates are %s; "+advice, key.name, strings.Join(candidates, ", "))
	case len(similar) == 1: // The error about its properties is more specific.
		return similar[0], true, nil
	case len(similar) > 1:
		return "", false, fmt.Errorf("the properties of %s fit none of the candidates %s; "+advice, key.name, strings.Join(similar, ", "))
	default:
		return "", false, fmt.Errorf("no Terraform type matches the token %s; "+advice, key.name)
	}
}

func (t *tokenResolver) getDeclaredProperties(key typeKey) []string {
	if t.mapping == nil {
		return nil
	}
	return t.mapping.listProperties(key)
}

// getProperties returns a type's properties under the default rules, without adding the type to the case.
func (t *tokenResolver) getProperties(key typeKey) *propertySet {
	var fields schemas.Fields
	if decoded, err := t.provider.schema.Type(key.data, key.name); err == nil {
		fields = decoded.AllFields()
	}
	return newPropertySet(fields, nil, false)
}

// filterByInputs returns the candidates in which each input of the token is a configurable field.
func (t *tokenResolver) filterByInputs(key typeKey, candidates []string) []string {
	return slices.DeleteFunc(slices.Clone(candidates), func(candidate string) bool {
		properties := t.getProperties(typeKey{key.data, candidate})
		for name := range t.used.inputNames[key] {
			if p, err := properties.find(name); err != nil || p.field.IsComputedOnly() {
				return true
			}
		}
		return false
	})
}

// selectByProperties returns the types whose fields best match the properties of a token in a Pulumi schema, which does
// not record Terraform's names. Of equal matches, the most confident tier wins. The last resort is every type.
func (t *tokenResolver) selectByProperties(key typeKey, declared []string, tiers [][]string) (best []string) {
	const minSimilarity = 0.5
	var all []string
	for candidate := range t.provider.typeNames {
		if candidate.data == key.data {
			all = append(all, candidate.name)
		}
	}
	bestSimilarity := 0.0
	for i, tier := range append(tiers, slices.Sorted(slices.Values(all))) {
		// A default token is certain, however many of its properties are renamed.
		if i == 0 && len(tier) == 1 {
			return tier
		}
		if i == len(tiers) && bestSimilarity >= minSimilarity {
			break
		}
		isTierBest := false
		for _, candidate := range tier {
			properties := t.getProperties(typeKey{key.data, candidate})
			matched := len(slices.DeleteFunc(slices.Clone(declared), func(name string) bool { return len(properties.listMatches(name)) == 0 }))
			switch similarity := float64(matched) / float64(len(declared)+len(properties.list)-matched); {
			case i == len(tiers) && similarity < minSimilarity:
			case similarity > bestSimilarity:
				best, bestSimilarity, isTierBest = []string{candidate}, similarity, true
			case similarity == bestSimilarity && isTierBest:
				best = append(best, candidate)
			}
		}
	}
	return best
}
