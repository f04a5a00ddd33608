// What the client's WebAssembly exports. `crates/client/src/exports.rs` has the meanings.

import type { Page } from './page.js';

export interface Game {
  characters(): string[];
  enter(name: string, code?: string): void;
  command(line: string): void;
  save(): void;
  exportSave(): string;
  checkSave(text: string): string[];
  importSave(text: string): string[];
}

export interface Exports {
  default(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  Game: new (
    page: Page,
    joins: boolean,
    quality: string | undefined,
    resolution: string | undefined,
    language: string,
  ) => Game;
  synthesise(cue: number): { rate: number; channels: number; samples: Float32Array; free(): void } | undefined;
}

declare global {
  interface Window {
    farstep: { command(line: string): Promise<unknown> };
  }
}
