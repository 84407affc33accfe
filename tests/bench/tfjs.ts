// The TF.js baseline of kernels.ts, with a manual backward pass and with autograd. An ensemble is run both as
// separate networks and as one batched product.
import "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs-core";
import "@tensorflow/tfjs-layers"; // registers the gradients
import type { Runner, Workload } from "./measurement.js";

const BATCH_COUNT = 8;

interface Layer {
  weights: tf.Variable;
  bias: tf.Variable;
}

interface Model {
  layers: Layer[];
  optimiser: tf.Optimizer;
  batches: { inputs: tf.Tensor; targets: tf.Tensor }[];
}

/** `ensembleShape` is [] for one network, or [networkCount] for a batched ensemble. */
function createModel(
  { inputSize, hiddenSize, outputSize, batchSize }: Workload,
  ensembleShape: number[],
): Model {
  const createLayer = (fanIn: number, fanOut: number): Layer => ({
    weights: tf.variable(tf.randomNormal([...ensembleShape, fanIn, fanOut], 0, Math.sqrt(2 / fanIn))),
    bias: tf.variable(tf.zeros(ensembleShape.length > 0 ? [...ensembleShape, 1, fanOut] : [fanOut])),
  });
  return {
    layers: [
      createLayer(inputSize, hiddenSize),
      createLayer(hiddenSize, hiddenSize),
      createLayer(hiddenSize, outputSize),
    ],
    optimiser: tf.train.adam(1e-3),
    batches: Array.from({ length: BATCH_COUNT }, () => ({
      inputs: tf.randomNormal([...ensembleShape, batchSize, inputSize]),
      targets: tf.randomNormal([...ensembleShape, batchSize, outputSize]),
    })),
  };
}

/** Returns the inputs, followed by each layer's output. */
function forward(layers: Layer[], inputs: tf.Tensor): tf.Tensor[] {
  const activations = [inputs];
  let activation = inputs;
  for (const [index, { weights, bias }] of layers.entries()) {
    const isHidden = index + 1 < layers.length;
    if (activation.rank === 2) {
      activation = tf.fused.matMul({
        a: activation,
        b: weights,
        bias,
        activation: isHidden ? "relu" : "linear",
      });
    } else {
      const sum = tf.add(tf.matMul(activation, weights), bias);
      activation = isHidden ? tf.relu(sum) : sum;
    }
    activations.push(activation);
  }
  return activations;
}

type Pass = (model: Model, inputs: tf.Tensor, targets: tf.Tensor) => void;

const runInference: Pass = ({ layers }, inputs) => void forward(layers, inputs);

const trainWithAutograd: Pass = ({ layers, optimiser }, inputs, targets) => {
  const computeLoss = (): tf.Scalar =>
    tf.mean(tf.squaredDifference(forward(layers, inputs).at(-1) as tf.Tensor, targets));
  optimiser.minimize(
    computeLoss,
    false,
    layers.flatMap(({ weights, bias }) => [weights, bias]),
  );
};

// Explicit transposes keep each product on the back end's fast path.
const trainWithManualBackward: Pass = ({ layers, optimiser }, inputs, targets) => {
  const activations = forward(layers, inputs);
  let gradient = tf.mul(tf.sub(activations.pop() as tf.Tensor, targets), 2 / targets.size);
  const gradients: tf.NamedTensorMap = {};
  for (const { weights, bias } of layers.toReversed()) {
    const layerInput = activations.pop() as tf.Tensor;
    gradients[weights.name] = tf.matMul(tf.transpose(layerInput), gradient);
    gradients[bias.name] = tf.sum(gradient, 0);
    if (activations.length > 0)
      gradient = tf.mul(tf.matMul(gradient, tf.transpose(weights)), tf.step(layerInput));
  }
  optimiser.applyGradients(gradients);
};

function createRunner(models: Model[], pass: Pass): Runner {
  return (steps) => {
    for (let step = 0; step < steps; step++) {
      for (const network of models) {
        const batch = network.batches[step % BATCH_COUNT];
        if (batch) tf.tidy(() => pass(network, batch.inputs, batch.targets));
      }
    }
  };
}

export async function createTfjsRunners(workload: Workload): Promise<Runner[]> {
  tf.enableProdMode();
  tf.env().set("WASM_HAS_MULTITHREAD_SUPPORT", false);
  if (!(await tf.setBackend("wasm"))) throw new Error("TF.js could not start its Wasm back end.");
  const createSeparateModels = (): Model[] =>
    Array.from({ length: workload.networkCount }, () => createModel(workload, []));
  if (!workload.isTraining) return [createRunner(createSeparateModels(), runInference)];
  const batchedRunners =
    workload.networkCount > 1
      ? [createRunner([createModel(workload, [workload.networkCount])], trainWithAutograd)]
      : [];
  return [
    createRunner(createSeparateModels(), trainWithManualBackward),
    createRunner(createSeparateModels(), trainWithAutograd),
    ...batchedRunners,
  ];
}
