// A verdict plugin that reads Gerrit votes, such as "Code-Review+2", as decisions.
// It uses nothing of verdict's but plugin.proto.
"use strict";

const path = require("node:path");
const grpc = require("@grpc/grpc-js");
const protoLoader = require("@grpc/proto-loader");

// In a project of your own, keep a copy of the file.
const PROTO = path.join(__dirname, "../../sdk/pluginpb/plugin.proto");

/**
 * @typedef {{ kind: string, name: string, doc: string }} Info
 * @typedef {{ text: string }} Block
 * @typedef {{ block: number, start: number, end: number, label: string, value: string }} Match
 * @typedef {{ plugins: Info[], blocks: Block[] }} ReadRequest
 * @typedef {{ results: { matches: Match[] }[] }} ReadReply
 */

/** @type {Info} */
const INFO = { kind: "decision", name: "vote", doc: 'a Gerrit vote, such as "Code-Review+2"' };

/** A +1 asks for someone else's approval, so it is no decision. @type {Record<string, string>} */
const DECISIONS = { "+2": "PROCEED", "-1": "ITERATE", "-2": "REJECT" };

/**
 * Returns every vote. verdict sets aside the quoted ones and ranks the rest.
 * @param {Block[]} blocks
 * @returns {Match[]}
 */
function find(blocks) {
  /** @type {Match[]} */
  const matches = [];
  blocks.forEach(({ text }, block) => {
    let index = 0;
    let start = 0;
    for (const found of text.matchAll(/(?<=\bCode-Review:? ?)(?:\+2|-1|-2)\b/g)) {
      // Offsets count UTF-8 bytes, where JavaScript counts UTF-16 units.
      start += Buffer.byteLength(text.slice(index, found.index));
      index = found.index;
      matches.push({ block, start, end: start + found[0].length, label: "Code-Review", value: DECISIONS[found[0]] });
    }
  });
  return matches;
}

/** @type {grpc.handleUnaryCall<{}, { plugins: Info[] }>} */
const list = (_call, reply) => reply(null, { plugins: [INFO] });

/** @type {grpc.handleUnaryCall<ReadRequest, ReadReply>} */
const read = ({ request }, reply) =>
  reply(null, { results: request.plugins.map(() => ({ matches: find(request.blocks) })) });

const folder = process.env.PLUGIN_UNIX_SOCKET_DIR;
if (!process.env.VERDICT_PLUGIN || !folder) {
  console.error("this is a plugin for verdict: try it with verdict plugin test -- node plugin.js");
  process.exit(1);
}

const definitions = protoLoader.loadSync(PROTO, { defaults: true });
const server = new grpc.Server({ "grpc.max_receive_message_length": -1 });
server.addService(/** @type {protoLoader.ServiceDefinition} */ (definitions["verdict.plugin.v1.Plugin"]), { list, read });

const socket = path.join(folder, "plugin.sock");
server.bindAsync(`unix:${socket}`, grpc.ServerCredentials.createInsecure(), (error) => {
  if (error) throw error;
  console.log(`1|1|unix|${socket}|grpc`);
});

// stdin closes when verdict is done, or gone.
process.stdin.on("end", () => process.exit(0)).resume();
