// What the scripted models of adk.mjs and mastra.mjs share. Both are run as: node FILE PORT DELETIONS
import {appendFileSync} from 'node:fs';

export const port = Number(process.argv[2]);
const deletionsFile = process.argv[3];

export const forecast = 'It is 4 degrees in Oslo.';
export const report = btoa('city,temp\nOslo,4\n');

// tokensOf cuts a text after each space.
export const tokensOf = text => text.split(/(?<= )/);

// bookingIn returns the booking that "delete B-17" names.
export const bookingIn = said => said.split(' ').at(-1);

// deleteBooking leaves a line in a file, so that a test can tell whether the tool really ran.
export function deleteBooking({booking}) {
  appendFileSync(deletionsFile, booking + '\n');
  return {deleted: booking};
}

export const sayReady = () => console.log('ready');
