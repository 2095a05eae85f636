export const DOUBLE_FILE = 'src/tools/generated/double.ts';
export const DOUBLE = 'export const double = (n: number) => n * 2;\n';

/** A tiny scenario that the agent builds. */
export const double = {
  name: 'double',
  prompt: 'Write double(n), which returns twice n.',
  reference: DOUBLE,
  fixtures: [
    { args: [3], expect: 6 },
    { args: [10], expect: 20 },
    { args: [48151], expect: 96302, hidden: true },
  ],
};

/** The same, starting from a given fault. */
export const brokenDouble = { ...double, fault: { find: '* 2', replace: '* 3' } };

export const write = (content: string, path = DOUBLE_FILE) => ({ name: 'write', args: { path, content } });
