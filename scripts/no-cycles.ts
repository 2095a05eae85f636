import type { Rule } from 'eslint';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import ts from 'typescript';
import { ROOT } from '#local/paths.ts';

// The usual plugins pass over imports of types, which tie files together as much as any other.

const known = new Map<string, string[]>();

function importsIn(file: string, text: string): string[] {
  return ts
    .preProcessFile(text)
    .importedFiles.map(({ fileName: name }) =>
      name.startsWith('#')
        ? join(ROOT, 'src', name.slice(1))
        : name.startsWith('.')
          ? join(dirname(file), name)
          : '',
    )
    .filter((path) => /\.(ts|svelte)$/.test(path) && existsSync(path));
}

function importsOf(file: string): string[] {
  if (!known.has(file)) known.set(file, importsIn(file, readFileSync(file, 'utf8')));
  return known.get(file) as string[];
}

/** An ESLint rule: no file may lead back to itself through its imports. */
export const noCycles: Rule.RuleModule = {
  create: (context) => ({
    Program(node) {
      const start = context.filename;
      const routes = new Map(importsIn(start, context.sourceCode.text).map((file) => [file, [file]]));
      for (const [file, route] of routes) {
        const names = (): string => route.map((step) => relative(ROOT, step)).join(' → ');
        if (file === start) return context.report({ node, message: `This file imports itself: ${names()}` });
        for (const next of importsOf(file)) if (!routes.has(next)) routes.set(next, [...route, next]);
      }
    },
  }),
};
