// navigator.serial, over functions that the test exposes. As with a Pico, each restart of the board
// ends its port, and brings a new object.
let port = null;

async function present() {
  const life = await window.standInLife();
  if (port?.life !== life) port = life ? new StandInPort(life) : null;
  return port;
}

class StandInPort {
  constructor(life) {
    this.life = life;
  }
  getInfo() {
    return { usbVendorId: 0x2e8a, usbProductId: 5 };
  }
  async open() {
    if (this.readable || this !== (await present())) throw new DOMException("", "NetworkError");
    this.dtr = this.rts = false;
    this.listen();
    this.writable = new WritableStream({ write: (data) => window.standInWrite(this.life, [...data]) });
  }
  listen() {
    let reading = true;
    this.readable = new ReadableStream({
      pull: async (stream) => {
        while (reading) {
          if (window.garbles) {
            window.garbles = false;
            this.listen();
            throw new DOMException("", "FramingError");
          }
          const data = await window.standInRead(this.life);
          if (!data) throw new DOMException("", "NetworkError");
          if (data.length) return stream.enqueue(new Uint8Array(data));
        }
      },
      cancel: () => {
        reading = false;
      },
    });
  }
  async setSignals({ dataTerminalReady = this.dtr, requestToSend = this.rts }) {
    [this.dtr, this.rts] = [dataTerminalReady, requestToSend];
    window.terminalReady = this.dtr;
    window.wouldReset ||= this.rts && !this.dtr;
  }
  async close() {
    window.closings = (window.closings ?? 0) + 1;
    await this.setSignals({ dataTerminalReady: false }); // As Windows does.
    if (this.readable?.locked || this.writable?.locked) throw new TypeError("a stream is locked");
    this.readable = this.writable = null;
  }
}

Object.defineProperty(navigator, "serial", {
  value: { requestPort: present, getPorts: async () => [await present()].filter(Boolean) },
});
