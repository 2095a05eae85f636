import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import ts from 'typescript';
import { built, ROOT } from '#local/paths.ts';

/** Writes the declarations of `molt/client` and `molt/effect`, which refer only to each other and to packages. */
export function emitClientTypes(): void {
  const outDir = built('client', 'types');
  rmSync(outDir, { recursive: true, force: true });
  const program = ts.createProgram(
    ['index.ts', 'effect.ts'].map((entry) => join(ROOT, 'src/client', entry)),
    {
      declaration: true,
      emitDeclarationOnly: true,
      // `npm test` checks the types. Checking them here too would slow every build.
      noCheck: true,
      strict: true,
      allowImportingTsExtensions: true,
      module: ts.ModuleKind.NodeNext,
      lib: ['lib.es2024.d.ts'],
      types: [],
      rootDir: join(ROOT, 'src'),
      outDir,
    },
  );
  program.emit(undefined, (file, text) => {
    const toRoot = relative(dirname(file), outDir);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text.replace(/(['"])#(?=\w+\/)/g, `$1${toRoot}/`).replace(/\.ts(['"])/g, '.js$1'));
  });
}
