package plugin

import (
	"encoding/json"
	"fmt"

	"dsh-repeat-guard/hooks/text"

	"github.com/Masterminds/semver/v3"
)

// Manifest is manifest.json.
type Manifest struct {
	Name     string          `json:"name"`
	Version  *semver.Version `json:"version"`
	Protocol *semver.Version `json:"protocol"`
	// Dsh is the range of dsh versions that this release is known to suit.
	Dsh   *semver.Constraints `json:"dsh"`
	Hooks []string            `json:"hooks"`
}

// ParseManifest reads manifest.json.
func ParseManifest(data []byte) (Manifest, error) {
	var m Manifest
	if err := json.Unmarshal(data, &m); err != nil {
		return m, fmt.Errorf("manifest.json: %w", err)
	}
	// Nearly every dsh release is a prerelease.
	m.Dsh.IncludePrerelease = true
	return m, nil
}

// checkProtocol accepts a bridge of the same major version that needs nothing newer than this engine has.
func (m Manifest) checkProtocol(bridge, agent string) error {
	version, err := semver.NewVersion(bridge)
	if err != nil || version.Major() != m.Protocol.Major() || version.Minor() > m.Protocol.Minor() {
		return fmt.Errorf("protocol mismatch: the bridge speaks %.64q and the engine speaks %q; reinstall the plugin and restart %s",
			bridge, m.Protocol, agent)
	}
	return nil
}

// dshWarnings is empty for a version in range, and for a host that gave none.
func (m Manifest) dshWarnings(dsh string) []text.Text {
	if version, err := semver.NewVersion(dsh); dsh == "" || err == nil && m.Dsh.Check(version) {
		return nil
	}
	return []text.Text{{
		En: fmt.Sprintf("dsh %.64s is outside the supported range (%s). The guard runs all the same.", dsh, m.Dsh),
		Zh: fmt.Sprintf("dsh %.64s 不在支持范围（%s）内，插件仍会照常运行。", dsh, m.Dsh),
	}}
}
