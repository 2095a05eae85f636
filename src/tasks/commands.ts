import { posix } from 'node:path';
import { fieldsOf, parseJson, textOf } from '#core/value/untyped-json.ts';
import type { Folder } from '#core/protocol/operations.ts';
import type { Fields } from '#core/value/value.ts';
import type { Command } from './state.ts';

/** A folder of a repository, by its path there. */
export type Place = Folder & { path: string };

type Rule = [applies: (folder: Folder) => boolean, command: string];

export const manifestOf = (folder: Folder | null): Fields =>
  fieldsOf(parseJson(folder?.texts['package.json']?.trim() ?? ''));

const has =
  (...wanted: string[]) =>
  ({ names }: Folder): boolean =>
    wanted.some((name) => names.includes(name));

const hasDependencies = (folder: Folder): boolean =>
  ['dependencies', 'devDependencies'].some(
    (kind) => Object.keys(fieldsOf(manifestOf(folder)[kind])).length > 0,
  );

const usesPytest = (folder: Folder): boolean =>
  has('pytest.ini', 'conftest.py')(folder) || /\bpytest\b/.test(folder.texts['pyproject.toml'] ?? '');

const pytestWith =
  (name: string) =>
  (folder: Folder): boolean =>
    usesPytest(folder) && has(name)(folder);

function hasTestScript(folder: Folder): boolean {
  const script = textOf(fieldsOf(manifestOf(folder).scripts).test);
  return script !== '' && !script.includes('no test specified');
}

const VENV = 'python3 -m venv .venv && .venv/bin/pip install -r requirements.txt';

/** For each language, the first rule that applies. */
const INSTALLS: Rule[][] = [
  [
    [has('pnpm-lock.yaml'), 'pnpm install --frozen-lockfile'],
    [has('yarn.lock'), 'yarn install --frozen-lockfile'],
    [has('bun.lock', 'bun.lockb'), 'bun install --frozen-lockfile'],
    [has('package-lock.json', 'npm-shrinkwrap.json'), 'npm ci --no-audit --no-fund'],
    [hasDependencies, 'npm install --no-package-lock --no-audit --no-fund'],
  ],
  [
    [has('uv.lock'), 'uv sync --frozen'],
    [has('poetry.lock'), 'poetry install'],
    [pytestWith('requirements.txt'), `${VENV} pytest`],
    [has('requirements.txt'), VENV],
  ],
  [[has('go.sum'), 'go mod download']],
  [[has('Cargo.lock'), 'cargo fetch --locked']],
  [[has('Gemfile.lock'), 'bundle config set path ~/gems && bundle install']],
];

const TESTS: Rule[] = [
  [hasTestScript, 'npm test'],
  [({ texts }) => /^test\s*:(?!=)/m.test(texts.Makefile ?? ''), 'make test'],
  [has('go.mod'), 'go test ./...'],
  [has('Cargo.toml'), 'cargo test'],
  [pytestWith('uv.lock'), 'uv run pytest'],
  [pytestWith('poetry.lock'), 'poetry run pytest'],
  [pytestWith('requirements.txt'), '.venv/bin/python -m pytest'],
  [usesPytest, 'pytest'],
];

function matches(repo: string, [applies, command]: Rule, place: Place): Command[] {
  return applies(place) ? [{ command, dir: posix.join(repo, place.path), repo }] : [];
}

/** The installs that the lockfiles call for. `places` go from the target folder up to the root. */
export function defaultSetup(repo: string, places: Place[]): Command[] {
  return INSTALLS.flatMap((rules) =>
    rules.flatMap((rule) => places.flatMap((place) => matches(repo, rule, place))).slice(0, 1),
  );
}

/** The nearest test script, if there is one. */
export function defaultVerify(repo: string, places: Place[]): Command[] {
  return places.flatMap((place) => TESTS.flatMap((rule) => matches(repo, rule, place))).slice(0, 1);
}
