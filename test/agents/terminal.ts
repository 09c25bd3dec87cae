import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import type { Installed } from "./install";

export interface Ran {
  code: number | null;
  /** Standard output, then standard error. */
  output: string;
}

/** A proxy that lets nothing through, and notes where it was asked to go. */
async function startDeadEnd(asked: string[]) {
  const server = createServer((request, response) => {
    asked.push(String(request.url));
    response.writeHead(403).end();
  }).on("connect", (request, socket) => {
    asked.push(String(request.url));
    socket.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close: () => server.close() };
}

/** A user's shell, with a throwaway home and none of this process's environment. */
export async function openTerminal({ node, bins }: Installed, variables: Record<string, string>) {
  const home = mkdtempSync(join(tmpdir(), "sessionward-agent-"));
  const project = join(home, "project");
  mkdirSync(project);
  const outsideCalls: string[] = [];
  const proxy = await startDeadEnd(outsideCalls);
  const env = {
    HOME: home,
    PATH: [dirname(node), ...bins, "/usr/bin", "/bin"].join(delimiter),
    HTTP_PROXY: proxy.url,
    HTTPS_PROXY: proxy.url,
    NO_PROXY: "127.0.0.1",
    ...variables,
  };
  const running = new Set<number>();

  return {
    /** What the programs tried to reach beyond loopback. */
    outsideCalls,

    write(path: string, content: string) {
      const file = path.startsWith("~/") ? join(home, path.slice(2)) : join(project, path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, content);
    },

    async run(script: string): Promise<Ran> {
      // In a group of its own, so that `close` also ends what the shell started.
      const shell = spawn("sh", ["-c", script], {
        cwd: project,
        env,
        stdio: ["ignore", "pipe", "pipe"],
        detached: true,
      });
      running.add(shell.pid);
      const [[code], ...streams] = await Promise.all([
        once(shell, "exit"),
        text(shell.stdout),
        text(shell.stderr),
      ]);
      running.delete(shell.pid);
      return { code, output: streams.join("\n") };
    },

    close() {
      for (const pid of running) process.kill(-pid, "SIGKILL");
      proxy.close();
      rmSync(home, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}

export type Terminal = Awaited<ReturnType<typeof openTerminal>>;
