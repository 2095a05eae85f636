import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import { defineConfig, includeIgnoreFile } from 'eslint/config';
import globals from 'globals';
import { fileURLToPath } from 'node:url';
import ts from 'typescript-eslint';
import { noCycles } from './scripts/no-cycles.ts';

// A folder of src imports only from earlier layers, types included.
const LAYERS = [
  ['core'],
  ['db', 'sandbox', 'inference', 'client'],
  ['auth', 'runs', 'faults', 'mcp'],
  ['agents', 'code'],
  ['subjects', 'tasks', 'local'],
  ['heal', 'import'],
  ['suite'],
  ['worker', 'cli'],
  ['lib'],
];

const mayNotImport = (files, regex) => ({
  files,
  rules: { 'no-restricted-imports': ['error', { patterns: [{ regex }] }] },
});

export default defineConfig(
  includeIgnoreFile(fileURLToPath(new URL('.gitignore', import.meta.url))),
  js.configs.recommended,
  ts.configs.strict,
  svelte.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, ...globals.node } },
    rules: {
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
      // Molt is always served from the root of its origin.
      'svelte/no-navigation-without-resolve': 'off',
    },
  },
  { files: ['**/*.svelte', '**/*.svelte.ts'], languageOptions: { parserOptions: { parser: ts.parser } } },
  {
    files: ['src/**/*.ts', 'container/**/*.ts'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
  {
    files: ['src/**/*.{ts,svelte}', 'container/**/*.ts'],
    plugins: { molt: { rules: { 'no-cycles': noCycles } } },
    rules: { 'molt/no-cycles': 'error' },
  },
  ...LAYERS.flatMap((layer, depth) =>
    layer.map((folder) =>
      mayNotImport(
        [`src/${folder}/**/*.{ts,svelte}`],
        `^#(${
          LAYERS.slice(depth)
            .flat()
            .filter((other) => other !== folder)
            .join('|') || '$'
        })/`,
      ),
    ),
  ),
  mayNotImport(['container/**/*.ts'], '^#(?!core/|faults/mutate/|sandbox/|inference/retry)'),
  {
    files: ['tests/**'],
    rules: {
      '@typescript-eslint/no-non-null-assertion': 'off',
      // fast-check's assert returns a promise, so a test that drops it asserts nothing.
      'no-restricted-syntax': [
        'error',
        {
          selector:
            "ExpressionStatement > CallExpression[callee.object.name='fc'][callee.property.name='assert']",
          message: 'Await it.',
        },
      ],
    },
  },
);
