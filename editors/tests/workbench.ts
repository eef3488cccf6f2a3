// What a user does in VS Code. Each step waits for its effect, never for a fixed time.
import assert from "node:assert/strict";
import { basename, dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Locator, Page } from "playwright-core";
import { TIMEOUT } from "./code-server";

/** Repeats `check` until it does not throw. */
export async function eventually(check: () => unknown): Promise<void> {
  const deadline = Date.now() + TIMEOUT;
  for (;;) {
    try {
      await check();
      return;
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(100);
    }
  }
}

export class Workbench {
  constructor(
    readonly page: Page,
    private readonly host: string,
  ) {}

  async load(folder: string, file?: string): Promise<void> {
    const opened = file ? [["openFile", `vscode-remote://${this.host}${encodeURI(`${folder}/${file}`)}`]] : [];
    const payload = encodeURIComponent(JSON.stringify(opened));
    await this.page.goto(`http://${this.host}/?folder=${encodeURIComponent(folder)}&payload=${payload}`);
    await this.page.locator(".statusbar-item", { hasText: "Restricted Mode" }).waitFor();
  }

  async run(title: string): Promise<void> {
    await this.pick(`>${title}`, this.row().filter({ has: this.page.getByText(title, { exact: true }) }));
  }

  /** Opens a file of the workspace with the cursor at a place, counted from 1. */
  async open(path: string, line = 1, column = 1): Promise<void> {
    const name = this.row().filter({ hasText: basename(path) });
    const row = path.includes("/") ? name.filter({ hasText: dirname(path) }) : name;
    await this.pick(`${path}:${String(line)}:${String(column)}`, row);
    await this.expectCursor(path, line, column);
  }

  async expectCursor(path: string, line: number, column?: number): Promise<void> {
    await this.page.locator(`.monaco-editor.focused[data-uri$="/${path}"]`).waitFor();
    const place = `Ln ${String(line)}, Col ${column ? String(column) : ""}`;
    await this.page.locator(".statusbar-item", { hasText: place }).waitFor();
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Opens the quick fixes at the cursor, and moves to one. Enter then takes it. */
  async offer(title: RegExp): Promise<void> {
    await this.press("Control+.");
    const actions = this.page.locator(".action-widget .monaco-list-row.action");
    await actions.filter({ hasText: title }).first().waitFor();
    const focused = actions.and(this.page.locator(".focused"));
    await eventually(async () => {
      const text = await focused.innerText();
      if (!title.test(text)) await this.press("ArrowDown");
      assert.match(text, title);
    });
  }

  /** Looks at the server's part of the hover, not the findings above it. Its spaces are non-breaking. */
  async hover(text: RegExp): Promise<void> {
    await this.press("Control+k", "Control+i");
    await this.page.locator(".monaco-editor .markdown-hover:visible", { hasText: text }).waitFor();
  }

  problem(text: string | RegExp): Locator {
    return this.page.locator(".markers-panel .monaco-list-row", { hasText: text }).first();
  }

  status(text: string | RegExp): Locator {
    return this.page.locator('.statusbar-item[id^="taskdrift."]:visible', { hasText: text });
  }

  toast(text: string): Locator {
    return this.page.locator(".notification-toast", { hasText: text });
  }

  unsaved(name: string): Locator {
    return this.page.locator(".tab.dirty", { hasText: name });
  }

  private row(): Locator {
    return this.page.locator(".quick-input-list .monaco-list-row");
  }

  /** The list is drawn once, so a command or a file that comes late takes another try. */
  private async pick(typed: string, row: Locator): Promise<void> {
    const input = this.page.locator(".quick-input-box input");
    await eventually(async () => {
      if (!(await input.isVisible())) await this.press("F1");
      await input.fill("", { timeout: 5000 });
      await input.fill(typed, { timeout: 5000 });
      await row.first().waitFor({ timeout: 5000 });
    });
    await row.first().click();
    // Left there, the pointer would open a hover of its own.
    await this.page.mouse.move(0, 0);
  }
}
