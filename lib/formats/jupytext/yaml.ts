import type * as Yaml from "yaml";

/**
 * Loads the YAML library and runs `use`, which must not await. While it parses, the library looks in the environment
 * for switches that make it log to standard output. nb-edit has no permission to read those, so it is shown none.
 */
export async function withYaml<T>(use: (yaml: typeof Yaml) => T): Promise<T> {
  const [yaml, { default: process }] = await Promise.all([import("yaml"), import("node:process")]);
  const { env } = process;
  process.env = {};
  try {
    return use(yaml);
  } finally {
    process.env = env;
  }
}
