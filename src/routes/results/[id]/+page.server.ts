export { load } from '../../receipts/[id]/+page.server.ts';
