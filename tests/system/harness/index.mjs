export * from "./client.mjs";
export * from "./manual.mjs";
export * from "./match.mjs";
export * from "./platform.mjs";
export * from "./programs.mjs";
export * from "./stack.mjs";
export * from "./wait.mjs";
