// Package node is the ecosystem of JavaScript and TypeScript on Node.js.
package node

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/plugins/internal/mix"
	"github.com/verdict/verdict/sdk"
)

const extension = ".{js,jsx,mjs,cjs,ts,tsx,mts,cts}"

// Plugin knows npm, pnpm, yarn and Bun, and the runners jest, vitest, mocha, tape, node:test and Bun's.
var Plugin = &sdk.Ecosystem{
	Name:    "node",
	Doc:     "JavaScript and TypeScript packages, with npm, pnpm, yarn or Bun",
	Markers: []string{"package.json", "pnpm-workspace.yaml"},
	Sources: []string{"**/*" + extension},
	Tests: []string{
		"**/{*.test,*.spec,*.test-d,*-test,*_test,*_spec,test-*,test,tests}" + extension,
		"**/{test,tests,__tests__,spec,specs,e2e,fixtures}/**/*" + extension,
		"**/*.snap", "**/*.snapshot", layout.TestData, layout.TestHelpers,
	},
	Settings: []string{
		"package.json", ".npmrc", "bunfig.toml", "turbo.json", "nx.json", "**/__mocks__/**",
		"**/{jest,vitest}.{config,setup,workspace}.*", "**/{vite,ava,playwright}.config.*", "**/{karma.conf,setupTests}.*",
		"**/{.mocharc,.nycrc,.c8rc,.taprc}*", "test/mocha.opts",
	},
	Mixed:           []string{"package.json"},
	Clues:           []string{"pnpm-lock.yaml", "yarn.lock", "package-lock.json", "bun.lock", "bun.lockb", ".pnp.cjs"},
	CheckerSettings: []string{"**/*tsconfig*.json", "**/{*tsconfig*,*typescript-config,config-typescript}/*.json"},
	Dependencies:    []string{"**/node_modules"},
	Caches:          []string{".nyc_output", "coverage", ".turbo", ".nx"},
	Detect:          detect,
	Plan:            plan,
	Outline:         outlineFile,
	Probes:          probes,
	Checkers:        checkers,
	Mix:             mixManifest,
}

// manifest is a package.json.
type manifest struct {
	Name, Version, PackageManager, Main, Types, Typings      string
	Scripts, Dependencies, DevDependencies, PeerDependencies map[string]string
	Exports, Workspaces                                      any
	Jest, Mocha, Ava                                         json.RawMessage
}

func manifestOf(files map[string]string, name string) (m manifest) {
	_ = json.Unmarshal([]byte(layout.Text(files, name)), &m) // a broken manifest declares nothing
	return m
}

func (m manifest) needs() []string {
	return slices.Concat(slices.Sorted(maps.Keys(m.Dependencies)), slices.Sorted(maps.Keys(m.DevDependencies)), slices.Sorted(maps.Keys(m.PeerDependencies)))
}

func mixManifest(_ context.Context, req *sdk.MixRequest) (string, error) {
	return mix.Keys(req, "scripts", "jest", "mocha", "ava", "tap", "c8", "nyc")
}
