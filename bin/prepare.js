import { launch } from './launcher.js';

// npm runs this before it packs Molt or installs it from git, and also inside the launcher's own install.
if (!process.env.MOLT_SETTING_UP) await launch(null);
