(script) => {
  // Go's JSON has capitalised keys, and bytes in base64.
  const worker = new Worker(script);
  worker.onmessage = ({ data: message }) => fromWorker(JSON.stringify({ ...message, data: message.data?.toBase64() }));
  worker.onerror = (event) => fromWorker(JSON.stringify({ type: "crash", error: event.message }));
  globalThis.toWorker = ({ Type, ID, Number, Text, Error, Data }) =>
    worker.postMessage({ type: Type, id: ID, number: Number, text: Text, error: Error, data: Data ? Uint8Array.fromBase64(Data) : undefined });
}
