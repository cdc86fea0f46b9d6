(script) => {
  // Go's JSON has capitalised keys, and bytes in base64.
  const worker = new Worker(script);
  worker.onmessage = ({ data: message }) => fromWorker(JSON.stringify({ ...message, data: message.data?.toBase64() }));
  worker.onerror = (event) => fromWorker(JSON.stringify({ type: "crash", error: event.message }));
  globalThis.toWorker = (m) =>
    worker.postMessage({
      type: m.Type,
      id: m.ID,
      number: m.Number,
      text: m.Text,
      error: m.Error,
      data: m.Data ? Uint8Array.fromBase64(m.Data) : undefined,
    });
};
