import { APIS, type Api } from '#core/agent/model.ts';

// The proxy decides every retry. It cannot take back text that it has already streamed, or turn one
// protocol into another, so in those cases it asks the runner to send the request again.

/** Ends the message of an error that the runner should retry. */
export const ASK_AGAIN = 'Send the request again.';

/** Ends the message of an error that the runner should retry in another protocol. */
export const askIn = (api: Api): string => `This model must be asked in ${api}.`;

export const apiAskedFor = (message: string): Api | undefined =>
  APIS.find((api) => message.includes(askIn(api)));

/** Retries of one request, whoever makes them. */
export const MOST_RETRIES = 4;
