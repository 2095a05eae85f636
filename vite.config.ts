import { sveltekit } from '@sveltejs/kit/vite';
import tailwindcss from '@tailwindcss/vite';
import { defineConfig } from 'vite';
import kitConfig from './svelte.config.mjs';

export default defineConfig(({ command }) => ({
  plugins: [tailwindcss(), sveltekit(kitConfig(command === 'build'))],
  // Without it, the stylesheet that the HTML receipt inlines makes the build warn of a missing source map.
  dev: { sourcemap: { css: true } },
  build: { reportCompressedSize: false },
}));
