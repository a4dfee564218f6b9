// The files that Python starts from. They are in xz, which is a quarter smaller than gzip.

import { XzReadableStream } from "xz-decompress";

export const START_FILES = ["runtime.bin", "stdlib.bin", "app.bin", "games.bin"];

export const decompress = (stream) => new XzReadableStream(stream);

export const bytesOf = async (stream) => new Uint8Array(await new Response(stream).arrayBuffer());
