const TYPES = {
  csv: 'text/csv',
  html: 'text/html',
  json: 'application/json',
  xml: 'application/xml',
  yaml: 'application/yaml',
};

/** A file for the browser to save, or to show `inline`. `name` must need no escaping. */
export function fileResponse(
  body: BodyInit,
  name: string,
  extension: keyof typeof TYPES,
  disposition: 'attachment' | 'inline' = 'attachment',
): Response {
  return new Response(body, {
    headers: {
      'content-type': TYPES[extension] + (extension === 'json' ? '' : '; charset=utf-8'),
      'content-disposition': `${disposition}; filename="${name}.${extension}"`,
    },
  });
}
