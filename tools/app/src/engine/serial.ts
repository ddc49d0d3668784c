/** A Web Serial port, followed through the board's resets, with its bytes passed to Python. */
import { engine, oneAtATime } from "./engine";

// After one of these, the port has a new stream to read.
const PASSING_ERRORS = /^(Framing|Parity|BufferOverrun|Break)Error$/;
const BAUD = 115200;
let opened = 0;

export const whyNoSerial = !("serial" in navigator)
  ? "This browser cannot talk to a USB board. To install, use Chrome or Edge on a computer."
  : !("Suspending" in WebAssembly)
    ? "This browser is too old to talk to a USB board. Update it, or use a new Chrome or Edge."
    : "";

export class SerialLink {
  private reader?: ReadableStreamDefaultReader<Uint8Array>;
  private writer?: WritableStreamDefaultWriter<Uint8Array>;
  private onGone = () => {};
  private readonly inTurn = oneAtATime();

  /** `others` were there beside it, so they are not this board come back. */
  private constructor(
    private port: SerialPort,
    private readonly others: SerialPort[],
  ) {}

  /** From now on Python's port is this one. `onGone` is for one that goes while it is open. */
  attach(onGone: () => void) {
    this.onGone = onGone;
    engine.onPort = (message) => {
      if (message.type === "write port") this.write(message.data);
      else void this.inTurn(() => this.reopen());
    };
  }

  /** Asks the user. Null if they choose none. */
  static async choose(): Promise<SerialLink | null> {
    const port = await navigator.serial.requestPort().catch(() => null);
    const others = (await navigator.serial.getPorts()).filter((each) => each !== port);
    return port && new SerialLink(port, others);
  }

  write(data: Uint8Array) {
    this.writer?.write(data).catch(() => {}); // The reader reports a port that has gone.
  }

  /** A board that has restarted is a new object, with the same USB numbers. */
  private async find(): Promise<SerialPort> {
    const ports = await navigator.serial.getPorts();
    const ids = (port: SerialPort) => JSON.stringify(port.getInfo());
    const alike = ports.find((port) => !this.others.includes(port) && ids(port) === ids(this.port));
    return ports.includes(this.port) ? this.port : (alike ?? this.port);
  }

  private async reopen() {
    await this.shut();
    try {
      this.port = await this.find();
      await this.port.open({ baudRate: BAUD, bufferSize: 1 << 14 });
      // A Pico is silent without DTR. With both set, an ESP32 is not reset.
      await this.port.setSignals({ dataTerminalReady: true, requestToSend: true }).catch(() => {});
      this.reader = this.port.readable?.getReader();
      this.writer = this.port.writable?.getWriter();
    } catch {
      engine.send({ type: "port opened", number: 0 });
      return;
    }
    engine.send({ type: "port opened", number: ++opened });
    void this.listen(opened);
  }

  private async listen(number: number) {
    let { reader } = this;
    for (;;) {
      const result = await reader?.read().catch((error: Error) => error);
      if (result instanceof Error && PASSING_ERRORS.test(result.name) && reader === this.reader) {
        reader?.releaseLock();
        reader = this.reader = this.port.readable?.getReader();
      } else if (result instanceof Error || !result?.value) break;
      else engine.send({ type: "port data", number, data: result.value });
    }
    engine.send({ type: "port gone", number });
    if (reader === this.reader) this.onGone();
  }

  private async shut() {
    const { reader, writer } = this;
    this.reader = this.writer = undefined;
    await Promise.allSettled([reader?.cancel(), writer?.abort()]);
    reader?.releaseLock();
    writer?.releaseLock();
    // Windows would clear DTR first, which resets an ESP32.
    await this.port.setSignals({ requestToSend: false }).catch(() => {});
    await this.port.setSignals({ dataTerminalReady: false }).catch(() => {});
    await this.port.close().catch(() => {});
  }

  close() {
    engine.onPort = ({ type }) => {
      if (type === "open port") engine.send({ type: "port opened", number: 0 });
    };
    return this.inTurn(() => this.shut());
  }
}
