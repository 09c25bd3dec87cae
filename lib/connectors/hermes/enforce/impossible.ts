/** The directive cannot be carried out here. The message is what its ack tells the operator. */
export class Impossible extends Error {}
