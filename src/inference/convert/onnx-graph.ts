import protobuf from 'protobufjs';

/** The fields of onnx.proto that we write. */
const SCHEMA = `syntax = "proto2";
  message Model { optional int64 irVersion = 1; optional Graph graph = 7; repeated Opset opsets = 8; }
  message Opset { optional string domain = 1; optional int64 version = 2; }
  message Graph { repeated Node nodes = 1; optional string name = 2; repeated Tensor constants = 5;
    repeated Value inputs = 11; repeated Value outputs = 12; }
  message Node { repeated string inputs = 1; repeated string outputs = 2; optional string op = 4;
    repeated Attribute attributes = 5; optional string domain = 7; }
  message Attribute { optional string name = 1; optional float f = 2; optional int64 i = 3;
    repeated int64 ints = 8; optional int32 type = 20; }
  message Tensor { repeated int64 dims = 1; optional int32 type = 2; optional string name = 8; optional bytes raw = 9; }
  message Value { optional string name = 1; optional Type type = 2; }
  message Type { optional TensorType tensor = 1; }
  message TensorType { optional int32 element = 1; optional Shape shape = 2; }
  message Shape { repeated Dimension dims = 1; }
  message Dimension { optional string name = 2; }`;

export const elementTypes = {
  Float32Array: 1,
  Uint8Array: 2,
  Int8Array: 3,
  Int32Array: 6,
  BigInt64Array: 7,
  boolean: 9,
} as const;
const attributeTypes = { float: 1, int: 2, ints: 7 };
const CONTRIB = 'com.microsoft';

type Attributes = Record<string, number | number[]>;

function attribute([name, value]: [string, Attributes[string]]): object {
  if (Array.isArray(value)) return { name, ints: value, type: attributeTypes.ints };
  return Number.isInteger(value)
    ? { name, i: value, type: attributeTypes.int }
    : { name, f: value, type: attributeTypes.float };
}

/** Builds an ONNX model. Values are referred to by name. */
export class OnnxGraph {
  readonly #graph = { name: 'model', nodes: [] as object[], constants: [] as object[], inputs: [] as object[] };
  #names = 0;

  /** A batch of token sequences. */
  input(name: string): string {
    const shape = { dims: [{ name: 'batch' }, { name: 'tokens' }] };
    this.#graph.inputs.push({ name, type: { tensor: { element: elementTypes.BigInt64Array, shape } } });
    return name;
  }

  constant(
    data: Float32Array | Uint8Array | Int8Array | Int32Array | BigInt64Array,
    dims: number[] = [data.length],
  ): string {
    const name = `v${this.#names++}`;
    const raw = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    this.#graph.constants.push({ name, dims, type: elementTypes[data[Symbol.toStringTag]], raw });
    return name;
  }

  integers(...values: number[]): string {
    return this.constant(BigInt64Array.from(values, BigInt));
  }

  /** Adds an operator and returns its output. `ms.` marks one of ONNX Runtime's own. */
  add(op: string, inputs: string[], attributes: Attributes = {}): string {
    return String(this.addMany(op, inputs, [`v${this.#names++}`], attributes)[0]);
  }

  addMany(op: string, inputs: string[], outputs: string[], attributes: Attributes = {}): string[] {
    this.#graph.nodes.push({
      op: op.replace('ms.', ''),
      domain: op.startsWith('ms.') ? CONTRIB : '',
      inputs,
      outputs,
      attributes: Object.entries(attributes).map(attribute),
    });
    return outputs;
  }

  encode(outputName: string, output: string): Uint8Array {
    this.addMany('Identity', [output], [outputName]);
    const outputs = [{ name: outputName, type: { tensor: { element: elementTypes.Float32Array } } }];
    const opsets = [
      { domain: '', version: 17 },
      { domain: CONTRIB, version: 1 },
    ];
    const model = { irVersion: 8, opsets, graph: { ...this.#graph, outputs } };
    return protobuf.parse(SCHEMA).root.lookupType('Model').encode(model).finish();
  }
}
