import { env } from 'cloudflare:workers';
import { render } from 'svelte/server';
import { readableRun } from '#auth/access.ts';
import { databaseOf } from '#db/client.ts';
import { summaryOf } from '#db/runs.ts';
import Standalone from '#lib/receipt/Standalone.svelte';
import { fileResponse } from '#lib/server/download.ts';
import { receiptJson, signatureStatus } from '#lib/server/receipts.ts';
import { endpoint } from '#lib/server/refuse.ts';
import styles from '../../../app.css?inline';
import type { RequestHandler } from './$types';

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

export const GET: RequestHandler = endpoint(async ({ params, locals }) => {
  const run = await readableRun(databaseOf(env), params.id, locals.caller);
  const text = await receiptJson(run.id);
  const receipt = JSON.parse(text);
  const json = `data:application/json;base64,${Buffer.from(text).toString('base64')}`;
  const { head, body } = render(Standalone, {
    props: { run: summaryOf(run), receipt, signature: await signatureStatus(receipt), json },
  });
  const html = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="content-security-policy" content="${POLICY}">
${head}
<style>${styles}</style>
</head>
<body>${body}</body>
</html>`;
  return fileResponse(html, `molt-receipt-${run.id}`, 'html', 'inline');
});
