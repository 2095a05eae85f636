name: flatten-config
prompt: |
  Write flattenConfig(config), which turns a nested JSON object into a flat one whose keys are paths.
  Object keys are joined with dots and array positions are written in brackets, so
  { db: { hosts: ["a"] } } becomes { "db.hosts[0]": "a" }.
  Strings, numbers, booleans and null are kept as they are. Empty objects and arrays leave no entry.
reference: |
  type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

  function leaves(value: Json, path: string): [string, Json][] {
    if (value === null || typeof value !== 'object') return [[path, value]];
    if (Array.isArray(value)) return value.flatMap((item, index) => leaves(item, `${path}[${index}]`));
    return Object.entries(value).flatMap(([key, item]) => leaves(item, path ? `${path}.${key}` : key));
  }

  export function flattenConfig(config: Record<string, Json>): Record<string, Json> {
    return Object.fromEntries(leaves(config, ''));
  }
fault: swapped-variable
fixtures:
  - { args: [{ port: 80, debug: false }], expect: { port: 80, debug: false } }
  - { args: [{ db: { user: app, pool: { max: 5 } } }], expect: { db.user: app, db.pool.max: 5 } }
  - { args: [{ hosts: [a, b] }], expect: { 'hosts[0]': a, 'hosts[1]': b } }
  - { args: [{ proxy: null, plugins: [], env: {} }], expect: { proxy: null } }
  - { args: [{}], expect: {} }
  - args: [{ routes: [{ path: /, methods: [GET] }, { path: /up }] }]
    expect: { 'routes[0].path': /, 'routes[0].methods[0]': GET, 'routes[1].path': /up }
    hidden: true
  - args: [{ grid: [[1, 2], [3]] }]
    expect: { 'grid[0][0]': 1, 'grid[0][1]': 2, 'grid[1][0]': 3 }
    hidden: true
  - { args: [{ a: { b: { c: { d: '' } } } }], expect: { a.b.c.d: '' }, hidden: true }
