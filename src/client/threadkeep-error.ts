/**
 * A request that failed. An aborted request throws its signal's reason instead.
 *
 * @example
 * try {
 *   await client.getSession('trip');
 * } catch (error) {
 *   if (error instanceof ThreadkeepError && error.status === 404) console.log(error.detail);
 * }
 */
export class ThreadkeepError extends Error {
  override readonly name: string = 'ThreadkeepError';
  /** The HTTP status, or 0 when the service could not be reached or its reply broke off. */
  readonly status: number;
  /** What to change. It is also the message. */
  readonly detail: string;

  constructor(status: number, detail: string, options?: ErrorOptions) {
    super(detail, options);
    this.status = status;
    this.detail = detail;
  }
}
