import { launch } from './launcher.js';

// `node bin/script.js dev` runs scripts/dev.ts.
const [name] = process.argv.splice(2, 1);
await launch(`scripts/${name}.ts`, [name, ...process.argv.slice(2)]);
