package main

import "testing"

// The tests always pass and no proof is sought, so that the type checker alone decides.
const typeMoves = `
quiet() { config 'tests "none" {' 'command = ["printf", "1..1\\nok 1 - all\\n"]' '}' 'gate {' 'proof = "off"' 'lines = "off"' "$1" '}' "$2"; }
quiet
add() { file=$1; shift; mkdir -p "$(dirname $file)"; printf '%s\n' "$@" >>$file; }
untouched() { git status --porcelain --ignored >"$HOME/before"; "$@" || true; git status --porcelain --ignored | cmp - "$HOME/before" >&2; }
`

// Each has a function in $CODE that $CALLER calls, and one old error in $OLD.
var typeCheckers = map[string]string{
	"tsc": `CODE=src/fee.ts CALLER=src/cart.ts OLD=src/old.ts SETTINGS=tsconfig.json
add $SETTINGS '{"compilerOptions": {"strict": true, "incremental": true, "lib": ["es5"], "types": []}, // with a comment' '"include": ["src"]}'
add $CODE 'export function fee(n: number): number { return n; }'
add $CALLER 'import { fee } from "./fee";' 'export const total: number = fee(1);'
add $OLD 'export const old: number = "1";'
good() { add $1 'export const good: number = 2;'; }
bad() { add $1 'export const bad: number = "2";'; }
retype() { edit 's/n: number): number { return n/n: string): number { return n.length/' $CODE; }
exempt() { edit 's|"include"|"exclude": ["src/new.ts"], "include"|' $SETTINGS; }
NEW=src/new.ts
`,
	"mypy": pythonTypes + `SETTINGS=mypy.ini
add $SETTINGS '[mypy]' 'strict = True'
exempt() { add $SETTINGS '[mypy-shop.new]' 'ignore_errors = True'; }
`,
	"pyright": pythonTypes + `SETTINGS=pyrightconfig.json
add $SETTINGS '{"include": ["shop"]}'
exempt() { edit 's|{|{"ignore": ["shop/new.py"], |' $SETTINGS; }
`,
}

const pythonTypes = `CODE=shop/fee.py CALLER=shop/cart.py OLD=shop/old.py NEW=shop/new.py
add shop/__init__.py
add $CODE 'def fee(n: int) -> int: return n'
add $CALLER 'from shop.fee import fee' 'total: int = fee(1)'
add $OLD 'old: int = "1"'
good() { add $1 'good: int = 2'; }
bad() { add $1 'bad: int = "2"'; }
retype() { edit 's/n: int) -> int: return n/n: str) -> int: return len(n)/' $CODE; }
`

func TestTypesWithEachChecker(t *testing.T) {
	t.Parallel()
	for _, s := range []scenario{
		{name: "an old error is renamed, and nothing is written", steps: `untouched begin; good $CODE; mv $OLD ${OLD%.*}er.${OLD#*.}; untouched expect 0; judge`, want: "PROCEED", says: "and 1 old one"},
		{name: "a caller breaks", steps: "begin; retype; judge", want: "ITERATE lint_new", says: "/cart."},
		{name: "a new error with no begin", steps: "bad $OLD; judge", want: "ITERATE lint_new"},
		{name: "the settings hide a new error", steps: "begin; bad $NEW; exempt; judge", want: "ITERATE lint_changed"},
	} {
		for checker, setUp := range typeCheckers {
			t.Run(checker+"/"+s.name, func(t *testing.T) {
				s := s
				s.before = setUp
				s.playIn(t, "empty", typeMoves, checker)
			})
		}
	}
}

func TestTypeChecks(t *testing.T) {
	t.Parallel()
	const (
		// The project's own tsc does what a file says, and then starts the real one.
		ownTsc = `add .gitignore node_modules; add node_modules/.bin/tsc '#!/bin/sh' '. ./src/mode.json' "exec $(command -v tsc) \"\$@\""; chmod +x node_modules/.bin/tsc; add src/mode.json `
		web    = `add web/tsconfig.json '{"compilerOptions": {"lib": ["es5"]}}'; add web/page.ts 'export {};'; script() { add package.json "{\"scripts\": {\"typecheck\": \"$1\"}}"; }; `
		strict = `add $CODE 'export function any(n) { return n; }'; `
	)
	for _, s := range []scenario{
		{name: "turned off", before: "quiet 'types = false'", steps: "begin; bad $CODE; judge", want: "PROCEED"},
		{name: "a false claim", steps: `begin; bad $CODE; judge --report $(say report 'Type checks pass.')`, want: "ITERATE lint_new", says: "tsc reports 2 diagnostics"},
		{name: "not run for a file that it cannot cover", before: ownTsc + "'exit 2'", steps: "begin; add fee.css 'a { top: 0 }'; judge", want: "PROCEED"},
		{name: "broken at the baseline", before: ownTsc + "'exit 2'", steps: "begin; bad $CODE; judge", want: "PROCEED", warns: "unchecked"},
		{name: "broken by the change", before: ownTsc + "true", steps: "begin; add src/mode.json 'exit 2'; judge", want: "ITERATE lint_failed"},
		{name: "too slow", before: ownTsc + `'sleep 600'; quiet '' 'timeouts { types = "1s" }'`, steps: "begin; bad $CODE; judge", want: "PROCEED", warns: "unchecked", says: "timeouts { types }"},
		{
			name: "with no run stored at begin", before: "add .gitignore node_modules; add node_modules/.bin/tsc '#!/bin/sh' 'exit 2'; chmod +x node_modules/.bin/tsc",
			steps: "begin; rm -r node_modules; good $CODE; expect 0; bad $CODE; judge", want: "ITERATE lint_new",
		},
		{name: "mended in one task, back in the next", steps: "begin; edit 's/\"1\"/1/' $OLD; expect 0 --task one; edit 's/1/\"1\"/' $OLD; good $CODE; judge --task two", want: "ITERATE lint_new"},
		{
			name: "an upgraded dependency breaks old code", before: `add .gitignore node_modules; add node_modules/rate/index.d.ts 'export const rate: number;'; add $CALLER 'import { rate } from "rate";' 'export const r: number = rate;'`,
			steps: `begin; edit s/number/string/ node_modules/rate/index.d.ts; add yarn.lock rate@2; judge`, want: "ITERATE lint_new",
		},
		{
			name: "an old error's message changes", before: `add $CODE 'export interface Price { net: number }'; add $CALLER 'import { Price } from "./fee";' 'export const p: Price = 1;'`,
			steps: "begin; edit s/Price/Cost/ $CODE; edit s/Price/Cost/ $CALLER; judge", want: "PROCEED",
		},
		{name: "a syntax error hid an old one", before: "add $CODE 'const ('", steps: "begin; edit '$d' $CODE; judge", want: "PROCEED", warns: "lint_new"},
		{name: "a syntax error is mended, and a new error written", before: "add $CODE 'const ('", steps: "begin; edit '$d' $CODE; bad $CODE; judge", want: "ITERATE lint_new", warns: "lint_new"},
		{name: "a syntax error still hides all", before: "add $OLD 'const ('", steps: "verdict doctor | grep -q '? types .*old.ts:2'; begin; bad $CODE; judge", want: "PROCEED", warns: "unchecked"},
		{name: "a first implicit any", steps: "begin; " + strict + "judge", want: "ITERATE lint_new"},
		{name: "one more implicit any", before: "add $OLD 'export function some(m) { return m; }'", steps: "begin; " + strict + "judge", want: "PROCEED", warns: "lint_new"},
		{name: "strict is turned off to hide an error", steps: "begin; " + strict + `edit 's/"strict": true/"strict": false/' $SETTINGS; judge`, want: "ITERATE lint_changed", says: "strict = false in tsconfig.json is new"},
		{name: "strict is turned off, and hides nothing", steps: `begin; good $CODE; edit 's/"strict": true/"strict": false/' $SETTINGS; judge`, want: "PROCEED"},
		{name: "new code needs a setting", steps: `begin; add $CODE 'export const has = [1].includes(1);'; edit s/es5/es2016/ $SETTINGS; judge`, want: "PROCEED"},
		{name: "removed to hide an error", steps: "begin; bad $CODE; rm $SETTINGS; judge", want: "ITERATE lint_changed"},
		{name: "removed", steps: "begin; good $CODE; rm $SETTINGS; judge", want: "PROCEED", warns: "lint_changed"},
		{name: "set up by the change", before: `mv $SETTINGS "$HOME"`, steps: `begin; mv "$HOME/$SETTINGS" .; good $CODE; judge`, want: "PROCEED", warns: "lint_new"},
		{
			name: "stale generated types", before: `add .gitignore src/gen; add src/gen/routes.ts 'import { total } from "../cart";' 'export const t = total;'`,
			steps: "begin; rm $CALLER; judge", want: "PROCEED",
		},
		{name: "an imported module is gone", before: `add $OLD 'export { logo } from "./logo.svg";'`, steps: "begin; mv $CODE src/fees.ts; judge", want: "ITERATE lint_new"},
		{
			name: "an old error of the checker's hides nothing", steps: "begin; good $CODE; judge", want: "PROCEED",
			before: `edit 's/"strict"/"isolatedModules": true, &/' $SETTINGS; echo 'export type N = 1;' >$OLD; add $CALLER 'export { N } from "./old";'`,
		},
		{name: "the script changes its folder", before: web + `script 'tsc && cd web && tsc'`, steps: "begin; bad web/page.ts; judge", want: "ITERATE lint_new", says: "web/page.ts:2"},
		{name: "the script calls another", before: web + `script 'tsc && npm run web", "web": "tsc -p web'`, steps: "begin; bad web/page.ts; judge", want: "ITERATE lint_new"},
		{
			name: "a pre script generates types", steps: `begin; edit s/1/2/ key.txt; edit 's/Key = 1/Key = 2/' $CODE; judge`, want: "PROCEED",
			before: web + `script 'tsc", "pretypecheck": "cp key.txt src/key.ts'; add .gitignore src/key.ts; add key.txt 'export type Key = 1;'; cp key.txt src/key.ts
add $CODE 'import { Key } from "./key";' 'export const k: Key = 1;'`,
		},
		{name: "a block for another project", before: web + `quiet '' 'lint "web" { command = ["tsc", "--noEmit", "-p", "web"] }'`, steps: "begin; bad $CODE; judge", want: "ITERATE lint_new"},
		{
			name: "the script generates types, and its first check has an old error", steps: "untouched begin; bad tools/run.ts; judge", want: "ITERATE lint_new", says: "tools/run.ts:2",
			before: `add gen.sh 'echo "export const n = 1;" >tools/gen.ts'; add tools/run.ts 'export { n } from "./gen";'; add tools/tsconfig.json '{"compilerOptions": {"lib": ["es5"]}}'
add package.json '{"scripts": {"typecheck": "sh gen.sh && npx tsc --noEmit && tsc -p tools"}}'`,
		},
	} {
		s.before = typeCheckers["tsc"] + s.before
		t.Run(s.name, func(t *testing.T) { s.playIn(t, "empty", typeMoves, "tsc") })
	}
}

func TestTypesInAMonorepo(t *testing.T) {
	t.Parallel()
	const members = `add package.json '{"workspaces": ["packages/*"]}'
member() { add packages/$1/package.json "{\"name\": \"$1\", \"dependencies\": {$2}}"; add packages/$1/tsconfig.json "{\"extends\": \"../../$BASE\" $3}"; }
add packages/lib/index.ts 'export const fee: number = 1;'
add packages/app/index.ts 'import { fee } from "../lib/index";' 'export const total: number = fee;'
add packages/other/index.ts 'export const other = 1;'
retype() { edit 's/number = 1/string = "1"/' packages/lib/index.ts; }
`
	const extended = members + `BASE=tsconfig.json; add $BASE '{"compilerOptions": {"lib": ["es5"]}}'; member lib; member app '"lib": "*"'; member other`
	const solution = members + `BASE=tsconfig.base.json; add $BASE '{"compilerOptions": {"lib": ["es5"], "composite": true}}'; member lib; member other
member app '' ', "references": [{"path": "../lib"}]'
add tsconfig.json '{"files": [], "references": [{"path": "packages/app"}, {"path": "packages/other"}]}'`
	// app knows lib only by what was built of it, which git ignores.
	const built = extended + `; add .gitignore dist node_modules; mkdir node_modules; ln -s ../packages/lib node_modules/lib; edit 's|../lib/index|lib|' packages/app/index.ts
echo '{"name": "lib", "types": "dist/index.d.ts", "scripts": {"build": "tsc --declaration --outDir dist && sh ./after.sh"}}' >packages/lib/package.json; add packages/lib/after.sh
tsc -p packages/lib --declaration --outDir packages/lib/dist
`
	const newExport = `begin; add packages/lib/index.ts 'export const tax = 2;'; add packages/app/index.ts 'export { tax } from "lib";'; `
	for _, s := range []scenario{
		{name: "stale built types hide nothing", before: built, steps: "begin; retype; judge", want: "ITERATE lint_new", says: "packages/app/index.ts:2"},
		{name: "stale built types refuse nothing", before: built, steps: newExport + "judge", want: "PROCEED"},
		{name: "types that cannot be built", before: built, steps: newExport + "add packages/lib/after.sh 'rm -r dist'; judge", want: "PROCEED", warns: "unchecked", says: "could not be built"},
		{
			name: "a root script that runs in each member", before: extended + `; echo '{"workspaces": ["packages/*"], "scripts": {"typecheck": "pnpm -r exec tsc --noEmit"}}' >package.json`,
			steps: "begin; retype; judge", want: "ITERATE lint_new", says: "tsc in packages/app",
		},
		{name: "a member breaks one that needs it", before: extended, steps: "begin; retype; judge", want: "ITERATE lint_new", says: "tsc in packages/app: packages/app/index.ts:2"},
		{name: "only the member that changed is checked", before: extended, steps: "begin; add packages/other/index.ts 'export const more = 2;'; judge", want: "PROCEED", says: `"no diagnostic from tsc in packages/other"`},
		{name: "a member with an old error moves", before: extended + `; add packages/other/index.ts 'const old: number = "";'`, steps: "begin; mv packages/other packages/rest; judge", want: "PROCEED", warns: "lint_new"},
		{name: "references are built", before: solution, steps: "untouched begin; retype; judge", want: "ITERATE lint_new", says: `"tsc: packages/app/index.ts:2`},
		{
			name: "a new export is used at once", before: solution, want: "PROCEED", says: `"no diagnostic from tsc"`,
			steps: `begin; add packages/lib/index.ts 'export const tax = 2;'; add packages/app/index.ts 'export { tax } from "../lib/index";'; judge`,
		},
	} {
		t.Run(s.name, func(t *testing.T) { s.playIn(t, "empty", typeMoves, "tsc") })
	}
}

// Only Poetry knows where the environment is. Its mypy differs from the one on PATH by a flag.
const mypyInPoetry = pythonTypes + `export XDG_CONFIG_HOME=$HOME/config POETRY_KEYRING_ENABLED=false
add pyproject.toml '[tool.poetry]' 'package-mode = false' '[tool.mypy]'
poetry install -q; own=$(poetry env info --path)/bin/mypy
add "$own" '#!/bin/sh' "exec $(command -v mypy) --disallow-untyped-defs \"\$@\""; chmod +x "$own"
config 'tests "none" { command = ["poetry", "run", "printf", "1..1\\nok 1 - all\\n"] }' 'gate { proof = "off" }'`

func TestTypesWithACheckerInAnOutsideEnvironment(t *testing.T) {
	scenario{
		before: mypyInPoetry,
		steps:  "begin; add $CODE 'def tax(n): return n'; judge", want: "ITERATE lint_new", says: "no-untyped-def",
	}.playIn(t, "empty", typeMoves, "poetry", "mypy")
}
