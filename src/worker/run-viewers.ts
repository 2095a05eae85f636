/** The sockets of those who watch one run. They are output only. */
export class RunViewers {
  readonly #sockets = new Set<WebSocket>();

  /** Opens a socket that starts with the events that it has missed. */
  admit(missed: string[]): Response {
    const { 0: client, 1: socket } = new WebSocketPair();
    // Not hibernatable: the object is awake while its run lasts, and such sockets linger after closing.
    socket.accept();
    this.#sockets.add(socket);
    socket.addEventListener('close', () => this.#sockets.delete(socket));
    for (const event of missed) socket.send(event);
    return new Response(null, { status: 101, webSocket: client });
  }

  send(event: string): void {
    for (const socket of this.#sockets) {
      if (socket.readyState === WebSocket.OPEN) socket.send(event);
    }
  }

  close(): void {
    for (const socket of this.#sockets) socket.close(1000);
    this.#sockets.clear();
  }
}
