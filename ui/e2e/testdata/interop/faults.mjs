// Calls an agent with the client of @a2a-js/sdk, and prints a line for each call: transport, way, events and error.
// Usage, in the folder of either version: node --input-type=module - CARD_URL VERSION < ../faults.mjs
import { randomUUID } from 'node:crypto';
import * as sdk from '@a2a-js/sdk';
import { ClientFactory, JsonRpcTransportFactory, RestTransportFactory } from '@a2a-js/sdk/client';
import { GrpcTransportFactory } from '@a2a-js/sdk/client/grpc';

const [cardUrl, version] = process.argv.slice(2);
const text = 'flood 5';
const request = () =>
  version === 'v1'
    ? sdk.SendMessageRequest.fromJSON({ message: { messageId: randomUUID(), role: 'ROLE_USER', parts: [{ text }] } })
    : { message: { kind: 'message', messageId: randomUUID(), role: 'user', parts: [{ kind: 'text', text }] } };

for (const transport of [new JsonRpcTransportFactory(), new RestTransportFactory(), new GrpcTransportFactory()]) {
  const client = await new ClientFactory({ transports: [transport] }).createFromUrl(cardUrl, '');
  const ways = {
    async *send() { yield await client.sendMessage(request()); },
    stream: () => client.sendMessageStream(request()),
  };

  for (const [way, call] of Object.entries(ways)) {
    let events = 0;
    let failure = '';
    try {
      for await (const _ of call()) events++;
    } catch (error) {
      failure = [error, error.cause].map((each) => `${each?.name}: ${each?.message}`).join(' ').replaceAll('\n', ' ');
    }
    console.log([transport.protocolName, way, events, failure].join('\t'));
  }
}
process.exit();
