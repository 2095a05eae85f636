// The proxy decides every retry. It cannot take back text that it has already streamed, so after
// such a cut it asks the runner to send the request again.

/** Ends the message of an error that the runner should retry. */
export const ASK_AGAIN = 'Send the request again.';

/** Retries of one request, whoever makes them. */
export const MOST_RETRIES = 4;
