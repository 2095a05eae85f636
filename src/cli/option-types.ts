import { InvalidArgumentError } from 'commander';

const DECIMAL = /^(\d+\.?\d*|\.\d+)$/;

export const wholeNumber =
  (most: number, least = 0) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };

export function rate(text: string): number {
  const digits = text.replace(/%$/, '');
  const value = Number(digits === text ? text : `${digits}e-2`);
  if (DECIMAL.test(digits) && value <= 1) return value;
  throw new InvalidArgumentError('It must be from 0 to 1, such as 0.8, or a percentage, such as 80%.');
}

export function dollars(text: string): number {
  if (DECIMAL.test(text) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('It must be a number of US dollars above 0, such as 2.50.');
}

/** For an option that may be given several times. */
export const each =
  (choices?: readonly string[]) =>
  (text: string, earlier: string[] = []): string[] => {
    if (!choices || choices.includes(text)) return [...earlier, text];
    throw new InvalidArgumentError(`Allowed choices are ${choices.join(', ')}.`);
  };
