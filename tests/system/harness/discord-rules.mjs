// What Discord takes as a webhook's message, by its documentation of Execute Webhook.

const CONTENT_MAX = 2000;
const FILES_MAX = 10;
const UPLOAD_BYTES_MAX = 10 * 1024 * 1024;
const ALLOWED_USERS_MAX = 100;
const PNG_SIGNATURE = Buffer.from("89504e470d0a1a0a", "hex");
// Discord has more fields. One that is not checked here must not pass for checked.
const KNOWN_FIELDS = ["content", "allowed_mentions", "attachments", "flags"];

async function readForm(type, bytes) {
  const form = await new Response(bytes, { headers: { "content-type": type } }).formData();
  const files = [];
  for (const [field, file] of form) {
    if (field === "payload_json") continue;
    if (field !== `files[${files.length}]` || !file.name) throw new Error(`a part named ${field}`);
    files.push({ name: file.name, type: file.type, data: Buffer.from(await file.arrayBuffer()) });
  }
  return { payload: JSON.parse(form.get("payload_json")), files };
}

/** Reads a request's body, or throws. `pinged` has the ids of the users who would be notified. */
export async function readPost(type, bytes) {
  const isForm = type?.startsWith("multipart/form-data;");
  if (!isForm && type !== "application/json") throw new Error(`the content type is ${type}`);
  const { payload, files } = isForm
    ? await readForm(type, bytes)
    : { payload: JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes)), files: [] };
  const { content = "", allowed_mentions: allowed } = payload;
  const named = [...content.matchAll(/<@!?(\d+)>/g)].map(([, id]) => id);
  const pinged = [...new Set(named)].filter((id) => allowed?.users?.includes(id));
  return { content, pinged, files, payload };
}

/** Every rule that a post breaks. */
export function* payloadFaults({ content, files, payload }) {
  for (const field of Object.keys(payload)) {
    if (!KNOWN_FIELDS.includes(field)) yield `the mock does not know the field ${field}`;
  }
  if (!content.trim() && files.length === 0) yield "the message is empty";
  if (content.length > CONTENT_MAX) yield `the content has ${content.length} characters`;

  // This is stricter than Discord, which would ping whomever a player's words named.
  const { parse, users = [], roles = [] } = payload.allowed_mentions ?? {};
  if (parse?.length !== 0 || roles.length > 0) yield "allowed_mentions lets the text ping anybody";
  if (users.length > ALLOWED_USERS_MAX) yield `allowed_mentions has ${users.length} users`;
  if (new Set(users).size < users.length) yield "allowed_mentions has a user twice";
  if (!users.every((id) => typeof id === "string" && /^\d{17,20}$/.test(id)))
    yield `allowed_mentions has something that is no id: ${users}`;

  if (files.length > FILES_MAX) yield `the message has ${files.length} files`;
  const size = files.reduce((sum, { data }) => sum + data.length, 0);
  if (size > UPLOAD_BYTES_MAX) yield `the files have ${size} bytes`;
  for (const { name, data } of files) {
    if (!name.endsWith(".png") || !data.subarray(0, 8).equals(PNG_SIGNATURE))
      yield `${name} would not be shown as a picture`;
  }
  for (const { id } of payload.attachments ?? []) {
    if (!files[id]) yield `attachment ${id} has no file`;
  }
}
