package delta

import "github.com/lakesql/lakesql/internal/delta/property"

func (s *state) Mirrors() []string {
	var mirrors []string
	if formats, _ := s.logged.Metadata.Property(property.UniversalFormats); formats != "" {
		mirrors = append(mirrors, "UniForm metadata ("+formats+")")
	}
	if s.logged.Metadata.Enabled(property.SymlinkManifests) {
		mirrors = append(mirrors, "symlink manifests")
	}
	return mirrors
}
