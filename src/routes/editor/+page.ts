/** The draft is in the browser, and this keeps the editor's code out of the Worker. */
export const ssr = false;
