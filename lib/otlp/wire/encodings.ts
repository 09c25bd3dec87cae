import protobuf from "protobufjs/light.js";
import { parseJson } from "@/lib/http/body";
import { isObject, type Json } from "@/lib/protocols/json";
import { invalid, Refusal } from "@/lib/runtime/errors";
import { figure } from "@/lib/text/phrases";
import { type MessageName, typeOf } from "./messages";

/** Reads one request: its body, and then any part that was left encoded. */
export type Decode = (name: MessageName, encoded: unknown) => Json;

export interface Encoding {
  contentType: string;
  decoder(): Decode;
  write(name: MessageName, message: Json): Uint8Array<ArrayBuffer>;
}

/** A field can take two bytes to send and a hundred to hold, so the body's size is not limit enough. */
const MOST_FIELDS = 3_000_000;

function protobufDecoder(): Decode {
  let fields = 0;
  class CountingReader extends protobuf.BufferReader {
    override tag(): number {
      if (++fields > MOST_FIELDS)
        throw new Refusal(
          "too_large",
          `The body has over ${figure(MOST_FIELDS)} fields. Send smaller batches.`,
        );
      return super.tag();
    }
  }
  return (name, encoded) => {
    try {
      return typeOf(name).decode(new CountingReader(encoded as Buffer)) as unknown as Json;
    } catch (error) {
      throw error instanceof Refusal
        ? error
        : invalid(`Not valid OTLP protobuf: ${(error as Error).message}.`);
    }
  };
}

const PROTOBUF: Encoding = {
  contentType: "application/x-protobuf",
  decoder: protobufDecoder,
  write: (name, message) => Uint8Array.from(typeOf(name).encode(message).finish()),
};

/** `JSON.parse` would round it, and it may be a session's id. Inside a string, the quotes would be escaped. */
const LONG_INTEGER = /("intValue"\s*:\s*)(-?\d{16,20})(?![\d.eE])/g;

function decodeJson(_: MessageName, encoded: unknown): Json {
  const value =
    encoded instanceof Uint8Array
      ? parseJson(new TextDecoder().decode(encoded).replace(LONG_INTEGER, '$1"$2"'))
      : encoded;
  if (!isObject(value)) throw invalid("Not valid OTLP JSON: expected an object.");
  return value;
}

export const JSON_ENCODING: Encoding = {
  contentType: "application/json",
  decoder: () => decodeJson,
  write: (_, message) => new TextEncoder().encode(JSON.stringify(message)),
};

export function encodingOf(contentType = ""): Encoding | undefined {
  const given = contentType.split(";")[0]?.trim().toLowerCase();
  return [PROTOBUF, JSON_ENCODING].find((encoding) => encoding.contentType === given);
}

/** A repeated field, which JSON may leave out or give as null. */
export function listAt(message: unknown, field: string): unknown[] {
  if (message == null) return [];
  if (!isObject(message)) throw invalid(`Expected an object with the field ${field}.`);
  const list = message[field] ?? [];
  if (!Array.isArray(list)) throw invalid(`${field}: must be a list.`);
  return list;
}
