package shapes

import (
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/trace"
)

// An asset or an archive in Pulumi form is the map that it is serialized as.

const assetRef, archiveRef = "pulumi.json#/Asset", "pulumi.json#/Archive"

func (s *Shape) takesAsset() bool {
	return s.spec != nil && (s.spec.Ref == assetRef || s.spec.Ref == archiveRef)
}

// IsAssetProperty reports whether the object's property pulumiName is an asset or an archive.
func (s *Shape) IsAssetProperty(pulumiName string) bool {
	p := s.expand().byPulumi[pulumiName]
	return p != nil && p.takesAsset()
}

// NewAsset returns the Pulumi form of an asset with that content, or of an archive that holds it.
func NewAsset(content string, isArchive bool) trace.Value {
	return FromProperty(fixtures.NewAssetProperty(content, isArchive))
}

// GetAssetContent is the inverse of [NewAsset]. ok is false if v is another kind of value.
func GetAssetContent(v trace.Value) (content string, isArchive, ok bool) {
	signature := v.Get(resource.SigKey).Text
	if isArchive = signature == resource.ArchiveSig; isArchive {
		v = v.Get("assets").Get(fixtures.ArchiveEntry)
	}
	return v.Get("text").Text, isArchive, isArchive || signature == resource.AssetSig
}
