import protobuf from "protobufjs/light.js";

type Fields = Record<string, [number: number, type: string]>;

/** `name[]` is a repeated field. As proto2, a zero is told from an absence, and bad UTF-8 costs only its character. */
function message(fields: Fields): protobuf.IType {
  const declared = Object.entries(fields).map(([name, [id, type]]) => [
    name,
    type.endsWith("[]") ? { id, type: type.slice(0, -2), rule: "repeated" } : { id, type },
  ]);
  return { edition: "proto2", fields: Object.fromEntries(declared) };
}

/** The fields of OTLP that are read here, under the names that its JSON gives them. The rest are skipped. */
const MESSAGES = {
  Traces: message({ resourceSpans: [1, "ResourceSpans[]"] }),
  ResourceSpans: message({ resource: [1, "Resource"], scopeSpans: [2, "ScopeSpans[]"] }),
  Resource: message({ attributes: [1, "Attribute[]"] }),
  // Each span is decoded by itself, so that a bad one does not take the rest with it.
  ScopeSpans: message({ spans: [2, "bytes[]"] }),
  Span: message({
    traceId: [1, "bytes"],
    spanId: [2, "bytes"],
    parentSpanId: [4, "bytes"],
    name: [5, "string"],
    startTimeUnixNano: [7, "fixed64"],
    endTimeUnixNano: [8, "fixed64"],
    attributes: [9, "Attribute[]"],
    droppedAttributesCount: [10, "uint32"],
    events: [11, "SpanEvent[]"],
    status: [15, "SpanStatus"],
  }),
  SpanEvent: message({ name: [2, "string"], attributes: [3, "Attribute[]"] }),
  SpanStatus: message({ message: [2, "string"], code: [3, "int32"] }),
  Attribute: message({ key: [1, "string"], value: [2, "Value"] }),
  Value: message({
    stringValue: [1, "string"],
    boolValue: [2, "bool"],
    intValue: [3, "int64"],
    doubleValue: [4, "double"],
    arrayValue: [5, "Values"],
    kvlistValue: [6, "Attributes"],
    bytesValue: [7, "bytes"],
  }),
  Values: message({ values: [1, "Value[]"] }),
  Attributes: message({ values: [1, "Attribute[]"] }),

  // Logs and metrics are only counted.
  Logs: message({ resourceLogs: [1, "ResourceLogs[]"] }),
  ResourceLogs: message({ scopeLogs: [2, "ScopeLogs[]"] }),
  ScopeLogs: message({ logRecords: [2, "Unread[]"] }),
  Metrics: message({ resourceMetrics: [1, "ResourceMetrics[]"] }),
  ResourceMetrics: message({ scopeMetrics: [2, "ScopeMetrics[]"] }),
  ScopeMetrics: message({ metrics: [2, "Metric[]"] }),
  Metric: message({
    gauge: [5, "Points"],
    sum: [7, "Points"],
    histogram: [9, "Points"],
    exponentialHistogram: [10, "Points"],
    summary: [11, "Points"],
  }),
  Points: message({ dataPoints: [1, "Unread[]"] }),
  Unread: message({}),

  // The three signals' replies differ only in what JSON calls the count.
  Reply: message({ partialSuccess: [1, "PartialSuccess"] }),
  PartialSuccess: message({ rejected: [1, "int64"], errorMessage: [2, "string"] }),
  /** `google.rpc.Status`. */
  Failure: message({ code: [1, "int32"], message: [2, "string"] }),
};

export type MessageName = keyof typeof MESSAGES;

const ROOT = protobuf.Root.fromJSON({ nested: MESSAGES });

export const typeOf = (name: MessageName): protobuf.Type => ROOT.lookupType(name);
