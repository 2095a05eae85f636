import { sveltekit } from '@sveltejs/kit/vite';
import tailwindcss from '@tailwindcss/vite';
import { defineConfig } from 'vite';
import kitConfig from './svelte.config.mjs';

export default defineConfig(({ command }) => ({
  plugins: [tailwindcss(), sveltekit(kitConfig(command === 'build'))],
  // The Durable Objects use these too. Left to the Worker's own bundling, they are in it once.
  ssr: { external: ['@babel/parser', 'drizzle-orm', 'magic-string', 'sucrase'] },
  build: {
    reportCompressedSize: false,
    // The stylesheet that the HTML receipt inlines has no source map, and needs none.
    rolldownOptions: { checks: { sourcemapBroken: false } },
  },
}));
