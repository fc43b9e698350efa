// Sends "task" with the client of @a2a-js/sdk 1.3.0, plainly and as a stream in turn, and prints how each call ended.
// Usage: node faults.mjs URL TRANSPORT ROUNDS HANGING_ROUND
import { randomUUID } from 'node:crypto';
import { SendMessageRequest, TaskState } from '@a2a-js/sdk';
import { ClientFactory, JsonRpcTransportFactory, RestTransportFactory } from '@a2a-js/sdk/client';
import { GrpcTransportFactory } from '@a2a-js/sdk/client/grpc';

const [url, transport, rounds, hangingRound] = process.argv.slice(2);
const Factory = { jsonrpc: JsonRpcTransportFactory, rest: RestTransportFactory, grpc: GrpcTransportFactory }[transport];
const client = await new ClientFactory({ transports: [new Factory()] }).createFromUrl(url);

for (let round = 1; round <= Number(rounds); round++) {
  for (const way of ['send', 'stream']) {
    const request = SendMessageRequest.fromJSON({ message: { messageId: randomUUID(), role: 'ROLE_USER', parts: [{ text: 'task' }] } });
    const signal = AbortSignal.timeout(round === Number(hangingRound) ? 1500 : 60000);
    let events = 0;
    let state;
    try {
      if (way === 'send') {
        state = (await client.sendMessage(request, { signal })).status.state;
      } else {
        for await (const { payload } of client.sendMessageStream(request, { signal })) {
          events++;
          state = payload.value.status?.state ?? state;
        }
      }
      console.log(way, state === TaskState.TASK_STATE_COMPLETED ? 'completed' : `ended after ${events}`);
    } catch (error) {
      console.log(way, signal.aborted ? 'gave up' : `failed after ${events}:`, error.name, JSON.stringify(error.message));
    }
  }
}
process.exit(0);
