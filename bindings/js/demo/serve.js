// Serves the built demo to this machine only, and prints its address. `--port 0` takes any free one.

import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import sirv from 'sirv';

const { port } = parseArgs({ options: { port: { type: 'string', default: '8080' } } }).values;
const server = createServer(sirv(fileURLToPath(new URL('site', import.meta.url)), { dev: true }));
server.listen(Number(port), '127.0.0.1', () => {
  const { address, port } = server.address();
  console.log(`http://${address}:${port}/`);
});
