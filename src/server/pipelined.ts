import type { ServerResponse } from 'node:http';

/**
 * The answer to a pipelined request has no socket until its turn comes, and Node does not tell it when the client
 * leaves before then. Its held bytes and its request to the provider both wait for that `close` event.
 */
export function closeWithConnection(response: ServerResponse): void {
  const { socket } = response.req;
  const close = (): void => void response.destroy().emit('close');
  // There is one listener for each waiting answer.
  socket.setMaxListeners(0).once('close', close);
  response.once('socket', () => socket.off('close', close));
}
