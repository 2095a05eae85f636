import type { ImportDeclaration } from '@babel/types';
import { build, transform, type BuildFailure, type Message } from 'esbuild';
import { realpathSync } from 'node:fs';
import { basename, dirname, relative, resolve } from 'node:path';
import { messageOf, Refusal } from '#core/errors.ts';
import { parseModule, rangeOf } from '#sandbox/syntax.ts';
import { localNameOf, namesIn, piecesFor, piecesOf, type Piece } from './extract.ts';

// Runs in Node only. It reads and rewrites the user's code, and never runs it.

const describe = ({ text, location }: Message): string =>
  `  ${location && location.file !== '<stdin>' ? `${location.file}:${location.line}: ` : ''}${text}`;

const cannotBundle = (lines: string[]): Refusal =>
  new Refusal(`The function cannot be made into one module:\n${[...new Set(lines)].join('\n')}`);

/** What `entry` exports, as one ES module without imports. Only what is used goes in. `text` is read in place of `file`. */
async function bundleModule(entry: string, file: string, text?: string): Promise<string> {
  const outside = new Map<string, string>();
  const { outputFiles, metafile } = await build({
    stdin: { contents: entry, resolveDir: dirname(resolve(file)) },
    ...{ bundle: true, write: false, metafile: true, format: 'esm', charset: 'utf8', logLevel: 'silent' },
    plugins: [
      {
        name: 'outside',
        setup: (bundler) =>
          bundler.onResolve({ filter: /^[^.]/ }, ({ path, importer }) => {
            outside.set(path, importer === '<stdin>' ? file : relative('.', importer));
            return { path, external: true, sideEffects: false };
          }),
      },
      {
        name: 'text',
        setup: (bundler) =>
          bundler.onLoad({ filter: /./ }, ({ path }) =>
            text && path === realpathSync(file) ? { contents: text, loader: 'default' } : null,
          ),
      },
    ],
  }).catch((error: BuildFailure) => {
    throw error.errors ? cannotBundle(error.errors.map(describe)) : error;
  });
  const left = Object.values(metafile.outputs).flatMap(({ imports }) => imports.map(({ path }) => path));
  if (left.length === 0) return outputFiles[0]?.text ?? '';
  throw cannotBundle(
    left.map((path) => `  ${outside.get(path)} imports "${path}", and only relative imports can be bundled.`),
  );
}

/** The bundle as declarations of the names that it exports: as they are, or in a function if `taken` clashes. */
function inlined(bundle: string, taken: Set<string>): string {
  const pieces = piecesOf(bundle);
  const body = pieces.filter(({ node }) => node.type !== 'ExportNamedDeclaration');
  const exported = pieces
    .flatMap(({ node }) => (node.type === 'ExportNamedDeclaration' ? node.specifiers : []))
    .map((specifier) => [...namesIn(specifier)])
    .map(([local = '', name = local]) => ({ local, name }));
  const direct = new Set(exported.filter(({ local, name }) => local === name).map(({ name }) => name));
  const code = body.map(({ text }) => text).join('');
  if (!body.some(({ declares }) => declares.some((name) => taken.has(name) && !direct.has(name)))) {
    const aliases = exported.filter(({ name }) => !direct.has(name));
    return `${code}${aliases.map(({ local, name }) => `\nconst ${name} = ${local};`).join('')}`;
  }
  const fields = exported.map(({ local, name }) => `${name}: ${local}`).join(', ');
  const names = exported.map(({ name }) => name).join(', ');
  return `const { ${names} } = await (async () => {\n${code}\nreturn { ${fields} };\n})();`;
}

/** Bundles what `code` imports for its values. Imports of types, and of what it does not use, are gone by then. */
async function importsOf(code: string, file: string): Promise<string> {
  const script = (await transform(code, { loader: 'ts' })).code;
  const { body } = parseModule(script);
  const imports = body.filter((node): node is ImportDeclaration => node.type === 'ImportDeclaration');
  if (imports.length === 0) return '';
  const names = imports.flatMap(({ specifiers }) => specifiers.map(({ local }) => local.name));
  const entry = [...imports.map((node) => script.slice(...rangeOf(node))), `export { ${names.join(', ')} };`];
  const taken = new Set(
    body.flatMap((node) => (node.type === 'ImportDeclaration' ? names : [...namesIn(node)])),
  );
  return inlined(await bundleModule(entry.join('\n'), file), taken);
}

const textOf = (pieces: Piece[]): string => pieces.map(({ text }) => text).join('');

/**
 * One module that exports `name`. What it needs of its own file stays as written, types and comments
 * included. What it needs of other files comes first, as JavaScript.
 */
export async function bundleFunction(file: string, source: string, name: string): Promise<string> {
  let pieces: Piece[];
  try {
    pieces = piecesOf(source);
  } catch (error) {
    throw new Refusal(`${file} does not parse: ${messageOf(error)}`);
  }
  const local = localNameOf(pieces, name);
  const isCommonJs =
    pieces.every(({ node }) => !/^(Import|Export)/.test(node.type)) &&
    pieces.some(({ mentions }) => ['require', 'module', 'exports'].some((word) => mentions.has(word)));
  if (!local || isCommonJs) {
    const path = JSON.stringify(`./${basename(file)}`);
    const entry = isCommonJs
      ? `import exported from ${path}; export const ${name} = exported.${name} ?? exported;`
      : `export { ${name} } from ${path};`;
    // The file may keep the function to itself, and export another.
    const exposed = `${source}\n;module.exports = { ${name}: module.exports.${name} ?? ${local} };`;
    return bundleModule(entry, file, local ? exposed : undefined);
  }
  const kept = piecesFor(pieces, local);
  const own = kept.filter(({ node }) => node.type !== 'ImportDeclaration');
  const isExported = own.some(
    ({ node, declares }) => node.type === 'ExportNamedDeclaration' && declares.includes(name),
  );
  const exportLine = isExported ? '' : `export { ${local === name ? name : `${local} as ${name}`} };`;
  const imported = await importsOf(`${textOf(kept)}\n${exportLine}`, file);
  return `${[imported, textOf(own), exportLine]
    .map((part) => part.trim())
    .filter(Boolean)
    .join('\n\n')}\n`;
}
