// Proves with snarkjs for contenders.py, which describes the exchange. It keeps both files in memory.
const fs = require("node:fs");
const readline = require("node:readline");

const [library, zkey, wtns] = process.argv.slice(2);
const { groth16 } = require(library);
const [key, witness] = [zkey, wtns].map((path) => new Uint8Array(fs.readFileSync(path)));

(async () => {
  for await (const request of readline.createInterface({ input: process.stdin })) {
    const began = performance.now();
    const { proof } = await groth16.prove(key, witness);
    const seconds = (performance.now() - began) / 1000;
    fs.writeFileSync(request, JSON.stringify(proof));
    console.log(seconds);
  }
  process.exit();
})();
