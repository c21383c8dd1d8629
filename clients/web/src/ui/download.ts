/** Saves files through the browser's download feature. */

const PICTURE_SCALE = 2;
const LINK_LIFETIME_MS = 60_000;

export function saveFile(name: string, contents: Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(contents);
  link.download = name;
  link.click();
  setTimeout(() => {
    URL.revokeObjectURL(link.href);
  }, LINK_LIFETIME_MS);
}

/** Saves an SVG as a PNG, since chat programs show those in place. */
export async function savePicture(name: string, svg: string): Promise<void> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = document.createElement("canvas");
  canvas.width = image.width * PICTURE_SCALE;
  canvas.height = image.height * PICTURE_SCALE;
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  const png = await new Promise<Blob | null>((resolve) => {
    canvas.toBlob(resolve);
  });
  if (png) saveFile(`${name}.png`, png);
  else saveFile(`${name}.svg`, new Blob([svg], { type: "image/svg+xml" }));
}
