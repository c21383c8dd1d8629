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

/** An address from which an `<img>` can show an SVG. No script in it runs there. */
export function addressOf(svg: string): string {
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

export async function pngOf(svg: string): Promise<Blob> {
  const image = new Image();
  image.src = addressOf(svg);
  await image.decode();
  const canvas = document.createElement("canvas");
  canvas.width = image.width * PICTURE_SCALE;
  canvas.height = image.height * PICTURE_SCALE;
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve, reject) => {
    canvas.toBlob((png) => (png ? resolve(png) : reject(new Error("the canvas gave no PNG"))));
  });
}

export function saveSvg(name: string, svg: string): void {
  saveFile(`${name}.svg`, new Blob([svg], { type: "image/svg+xml" }));
}

/** Saves an SVG as a PNG if the browser can draw it, since chat programs show those in place. */
export function savePicture(name: string, svg: string): Promise<void> {
  return pngOf(svg).then(
    (png) => saveFile(`${name}.png`, png),
    () => saveSvg(name, svg),
  );
}
