export interface LoggableError {
  type: string;
  code?: string;
  message: string;
  stack: string[];
  cause?: LoggableError;
}

/** An error without the input that it may quote: its message ends at the first quote, bracket or colon. */
export function loggableError(error: unknown, causes = 2): LoggableError {
  if (!(error instanceof Error)) return { type: typeof error, message: '', stack: [] };
  const { name, message, stack = '', cause, code } = error as NodeJS.ErrnoException;
  // The stack starts with the message, whose lines may look like frames.
  const start = stack.indexOf(message);
  const frames = start < 0 ? [] : stack.slice(start + message.length).split('\n');
  return {
    type: name,
    code: typeof code === 'string' ? code : undefined,
    message: message.slice(0, 160).replace(/["'`“‘«{[(<:/\n].*/s, '…'),
    stack: frames.filter((line) => line.startsWith('    at ')).map((line) => line.slice('    at '.length)),
    cause: cause !== undefined && causes > 0 ? loggableError(cause, causes - 1) : undefined,
  };
}
