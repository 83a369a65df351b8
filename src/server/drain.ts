import { once } from 'node:events';
import { type Server, ServerResponse } from 'node:http';
import { Server as Listener, type Socket } from 'node:net';

/** An idle connection stays this long, since a request may be on its way. */
const GRACE_MS = 500;
const SWEEP_MS = 100;

/** An event of the server. Whoever listens to it takes on the job of closing the port. */
export const CLOSE_PORT = 'closePort';

/** The HTTP server's own `close` would also cut the idle connections. */
export function stopListening(server: Server, onClosed?: () => void): Server {
  Listener.prototype.close.call(server, onClosed);
  return server;
}

/** Ends a server's connections without failing a request. It costs a request one test of a flag. */
export class Drain {
  /** The gateway is about to stop, or is stopping. */
  announced = false;
  /** The class for the server's responses. Once the listener has closed, each is the last on its connection. */
  readonly Response: typeof ServerResponse;
  readonly #sockets = new Set<Socket>();
  #closing = false;

  constructor() {
    const isClosing = (): boolean => this.#closing;
    this.Response = class extends ServerResponse {
      override writeHead(...head: [status: number]): this {
        if (isClosing()) this.shouldKeepAlive = false;
        return super.writeHead(...head);
      }
    } as typeof ServerResponse;
  }

  watch(server: Server): void {
    server.on('connection', (socket: Socket) => {
      this.#sockets.add(socket);
      socket.once('close', () => this.#sockets.delete(socket));
    });
  }

  /** Stops listening, and resolves when the last connection has ended. Without `grace`, idle ones end at once. */
  async close(server: Server, grace: boolean): Promise<void> {
    this.#closing = true;
    server.keepAliveTimeout = GRACE_MS;
    // Node gives a connection a timeout only between requests, and clears it when the next one comes.
    for (const socket of this.#sockets) if (socket.timeout) socket.setTimeout(GRACE_MS);
    const sweep = setInterval(
      () => {
        for (const socket of this.#sockets) if (socket.bytesRead === 0) socket.destroy();
        if (!grace) server.closeIdleConnections();
      },
      grace ? GRACE_MS : SWEEP_MS,
    );
    const closed = once(server, 'close');
    if (!server.emit(CLOSE_PORT)) stopListening(server);
    if (!grace) server.closeIdleConnections();
    await closed;
    clearInterval(sweep);
  }
}
