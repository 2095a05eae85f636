import adapter from '@sveltejs/adapter-cloudflare';

/** @type {(building: boolean) => import("@sveltejs/kit/vite").Config} */
export default (building) => ({
  // `npm run dev` supplies the bindings itself, from the local server beside it.
  adapter: building ? adapter({ config: 'wrangler.kit.jsonc' }) : undefined,
  // src/auth/gate.ts checks Origin on cookie-authenticated writes; Kit's check would also refuse curl.
  csrf: { trustedOrigins: ['*'] },
  csp: {
    mode: 'nonce',
    directives: {
      'default-src': ['self'],
      'script-src': ['self'],
      // The terminal sets styles from script.
      'style-src': ['self', 'unsafe-inline'],
      'img-src': ['self', 'data:'],
      'base-uri': ['none'],
      'form-action': ['self'],
      'frame-ancestors': ['none'],
    },
  },
});
