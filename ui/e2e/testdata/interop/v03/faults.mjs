// Sends "task" with the client of @a2a-js/sdk 0.3.14, plainly and as a stream in turn, and prints how each call ended.
// Usage: node faults.mjs URL TRANSPORT ROUNDS HANGING_ROUND
import { randomUUID } from 'node:crypto';
import { ClientFactory, JsonRpcTransportFactory, RestTransportFactory } from '@a2a-js/sdk/client';
import { GrpcTransportFactory } from '@a2a-js/sdk/client/grpc';

const [url, transport, rounds, hangingRound] = process.argv.slice(2);
const Factory = { jsonrpc: JsonRpcTransportFactory, rest: RestTransportFactory, grpc: GrpcTransportFactory }[transport];
const client = await new ClientFactory({ transports: [new Factory()] }).createFromUrl(url);

for (let round = 1; round <= Number(rounds); round++) {
  for (const way of ['send', 'stream']) {
    const request = { message: { kind: 'message', messageId: randomUUID(), role: 'user', parts: [{ kind: 'text', text: 'task' }] } };
    const signal = AbortSignal.timeout(round === Number(hangingRound) ? 1500 : 60000);
    let events = 0;
    let state;
    try {
      if (way === 'send') {
        state = (await client.sendMessage(request, { signal })).status.state;
      } else {
        for await (const event of client.sendMessageStream(request, { signal })) {
          events++;
          state = event.status?.state ?? state;
        }
      }
      console.log(way, state === 'completed' ? 'completed' : `ended after ${events}`);
    } catch (error) {
      console.log(way, signal.aborted ? 'gave up' : `failed after ${events}:`, error.name, JSON.stringify(error.message));
    }
  }
}
process.exit(0);
