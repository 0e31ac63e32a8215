/** A stand-in for JSR on loopback: enough for the real `deno publish` and `deno run jsr:`. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";

const [folder] = Deno.args as [string];
const read = (file: string) => Deno.readFileSync(join(folder, file));
const config = () => JSON.parse(new TextDecoder().decode(read("deno.json")));

function manifest() {
  const files = (readdirSync(folder, { recursive: true }) as string[]).filter((file) =>
    statSync(join(folder, file)).isFile()
  );
  return Object.fromEntries(files.map((file) => [`/${file}`, {
    size: read(file).length,
    checksum: `sha256-${createHash("sha256").update(read(file)).digest("hex")}`,
  }]));
}

Deno.serve(
  { hostname: "127.0.0.1", port: 0, onListen: ({ port }) => console.log(`http://127.0.0.1:${port}/`) },
  async (request) => {
    const { pathname } = new URL(request.url);
    if (request.method === "POST") {
      assert.equal(spawnSync("tar", ["-xz", "-C", folder], { input: await request.bytes() }).status, 0);
      return Response.json({ id: "1", status: "success" });
    }
    if (pathname.startsWith("/api/")) return Response.json({}, { status: pathname.includes("/versions/") ? 404 : 200 });
    if (pathname.endsWith("/meta.json")) return Response.json({ versions: { [config().version]: {} } });
    if (pathname.endsWith("_meta.json")) return Response.json({ exports: config().exports, manifest: manifest() });
    const file = pathname.split("/").slice(4).join("/");
    return existsSync(join(folder, file)) ? new Response(read(file)) : new Response(null, { status: 404 });
  },
);
