import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';

/** Only something that has hung takes this long, even in a software renderer on a busy machine. */
export const PATIENCE_MS = 120_000;

/** Asks until the answer is truthy, and returns it. */
export async function until(what, ask) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const answer = await ask();
    if (answer) return answer;
    assert.ok(Date.now() < deadline, `waited in vain for ${typeof what === 'function' ? what() : what}`);
    await sleep(50);
  }
}

/** What the programs and the page have alike. Each supplies `ask`, and adds to `events`. */
export class Console {
  events = [];
  log = '';
  /** What has been thrown and not caught. */
  errors = [];

  /** Takes the next such event, and forgets those before it. */
  async expect(event, isWanted = () => true) {
    const what = () => `${event}, after ${JSON.stringify(this.events)}\n${this.log}`;
    const count = await until(what, () => {
      const count = this.events.findIndex((it) => it.event === event && isWanted(it)) + 1;
      if (!count && this.errors.length) assert.fail(`an error came before ${what()}`);
      return count;
    });
    return this.events.splice(0, count).pop();
  }

  /** A command that must succeed. */
  async say(line) {
    const reply = await this.ask(line);
    assert.ok(reply.ok, JSON.stringify(reply));
    return reply;
  }

  poll(line, isWanted) {
    let reply;
    return until(
      () => `another reply to ${line} than ${JSON.stringify(reply)}`,
      async () => isWanted((reply = await this.say(line))) && reply,
    );
  }
}

export const distance = ([x, , z], [otherX, , otherZ]) => Math.hypot(x - otherX, z - otherZ);
