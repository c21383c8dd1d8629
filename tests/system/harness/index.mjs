export * from "./client.mjs";
export * from "./match.mjs";
export * from "./programs.mjs";
export * from "./stack.mjs";
export * from "./wait.mjs";
