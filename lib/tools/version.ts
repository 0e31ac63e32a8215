import config from "../../deno.json" with { type: "json" };

export const VERSION: string = config.version;
export const PACKAGE_NAME: string = config.name;
export const SERVER_NAME = "notebook-edit";
